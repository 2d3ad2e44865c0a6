//! Asks tree-sitter what a declaration's shape declares.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser};

/// The cache starts afresh at this size.
const CACHED_SHAPES: usize = 50_000;

/// Positions count the shape's pieces.
#[derive(Clone, Debug)]
pub struct Declarator {
    /// The type comes before this.
    pub start: usize,
    pub qualifier: Range<usize>,
    /// The identifier, the `~` before it, or the operator.
    pub name: usize,
    /// The parameter list, if a function is declared.
    pub parameters: Option<usize>,
    /// Whether it points to a function.
    pub is_callable: bool,
    /// How many pointers and arrays lie between the name and the type.
    pub indirections: usize,
}

struct Grammar {
    parser: Parser,
    known: FxHashMap<String, Option<Declarator>>,
}

/// What `shape` declares, if it is a type and one declarator. A space ends each of its pieces.
pub fn declarator(shape: &str) -> Option<Declarator> {
    thread_local! {
        static GRAMMAR: RefCell<Grammar> = RefCell::new(Grammar::new());
    }
    GRAMMAR.with_borrow_mut(|grammar| {
        if let Some(known) = grammar.known.get(shape) {
            return known.clone();
        }
        if grammar.known.len() >= CACHED_SHAPES {
            grammar.known.clear();
        }
        let declarator = grammar.parse(shape);
        grammar.known.insert(shape.into(), declarator.clone());
        declarator
    })
}

impl Grammar {
    fn new() -> Self {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_cpp::LANGUAGE.into())
            .expect("the grammar fits the library");
        Self { parser, known: FxHashMap::default() }
    }

    fn parse(&mut self, shape: &str) -> Option<Declarator> {
        // `extern` rules out reading `a * a` as a product.
        const PREFIX: &str = "extern ";
        let tree = self.parser.parse(format!("{PREFIX}{shape};"), None)?;
        let declaration =
            tree.root_node().named_child(0).filter(|_| !tree.root_node().has_error())?;
        let piece = |node: Node| shape[..node.start_byte() - PREFIX.len()].matches(' ').count();
        declaration.child_by_field_name("type")?;

        let mut node = declaration.child_by_field_name("declarator")?;
        let (start, mut qualifier_start) = (piece(node), None);
        let (mut parameters, mut is_callable, mut indirections) = (None, false, 0);
        loop {
            match node.kind() {
                "identifier" | "type_identifier" | "destructor_name" | "operator_name"
                | "template_function" => break,
                "qualified_identifier" => _ = qualifier_start.get_or_insert(piece(node)),
                "function_declarator" if parameters.is_some() => return None,
                "function_declarator" => {
                    parameters = Some(piece(node.child_by_field_name("parameters")?));
                    is_callable = false;
                }
                "pointer_declarator"
                | "pointer_type_declarator"
                | "array_declarator"
                | "reference_declarator" => {
                    // What was read so far is a member pointer's class, or a pointee's parameters.
                    qualifier_start = None;
                    is_callable |= parameters.take().is_some();
                    indirections +=
                        usize::from(!is_callable && node.kind() != "reference_declarator");
                }
                "parenthesized_declarator" | "init_declarator" => {}
                _ => return None,
            }
            let field = |name| node.child_by_field_name(name);
            node = field("declarator").or_else(|| field("name")).or_else(|| node.named_child(0))?;
        }
        let name = piece(node);
        let qualifier = qualifier_start.unwrap_or(name)..name;
        Some(Declarator { start, qualifier, name, parameters, is_callable, indirections })
    }
}
