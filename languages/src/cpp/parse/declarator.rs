//! Asks tree-sitter what a shape declares. Few shapes occur, so each is parsed once in a thread.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser};

use super::shape::{Piece, PieceKind};

/// The cache starts afresh at this size.
const CACHED_SHAPES: usize = 50_000;

/// A declared name, and what stands around it. Places are indexes of tokens, except in this
/// module's cache, where they count a shape's pieces.
#[derive(Clone, Copy)]
pub struct Declarator {
    /// Where the `A::B::` before the name starts. With no qualifier, it is the name.
    pub qualifier: usize,
    /// The identifier, the `~` before it, or the word `operator`.
    pub name: usize,
    /// The `(` of the parameter list, if a function is declared.
    pub parameters: Option<usize>,
    /// Whether it points to a function.
    pub is_callable: bool,
    /// How many pointers and arrays lie between the name and the type.
    pub indirections: usize,
}

struct Grammar {
    parser: Parser,
    /// For each shape, the piece at which its declarator starts, and that declarator.
    known: FxHashMap<Vec<PieceKind>, Option<(usize, Declarator)>>,
}

/// The declarator that the rest of `pieces` is, after `type_length` of them that name a type.
pub(super) fn parse(pieces: &[Piece], type_length: usize) -> Option<Declarator> {
    thread_local! {
        static GRAMMAR: RefCell<Grammar> = RefCell::new(Grammar::new());
    }
    // Most expressions end here, with no parse.
    if matches!(pieces.get(type_length)?.kind, PieceKind::Parameters | PieceKind::Brackets) {
        return None;
    }
    // The grammar needs a type, so one stands in where none is written.
    let stand_in: &[_] = if type_length == 0 { &[PieceKind::Builtin] } else { &[] };
    let shape = stand_in.iter().copied().chain(pieces.iter().map(|piece| piece.kind)).collect();
    let (start, declarator) = GRAMMAR.with_borrow_mut(|grammar| grammar.declarator(shape))?;
    // The grammar may end the type sooner: it reads `a::b()` as the type `a` and the name `::b`.
    if start != stand_in.len() + type_length {
        return None;
    }
    let token = |piece: usize| pieces[piece - stand_in.len()].tokens.start;
    Some(Declarator {
        qualifier: token(declarator.qualifier),
        name: token(declarator.name),
        parameters: declarator.parameters.map(token),
        ..declarator
    })
}

/// The code that stands for a piece in what the grammar is given.
fn example(kind: PieceKind) -> &'static str {
    match kind {
        PieceKind::Identifier => "a",
        PieceKind::Builtin => "int",
        PieceKind::Operator => "operator+",
        PieceKind::Scope => "::",
        PieceKind::Tilde => "~",
        PieceKind::Pointer => "*",
        PieceKind::Reference => "&",
        PieceKind::TemplateArguments => "<>",
        PieceKind::Parameters => "()",
        PieceKind::Arguments => "(0)",
        PieceKind::Brackets => "[]",
        PieceKind::Open => "(",
        PieceKind::Close => ")",
    }
}

impl Grammar {
    fn new() -> Self {
        let mut parser = Parser::new();
        let language = tree_sitter_cpp::LANGUAGE.into();
        parser.set_language(&language).expect("the grammar fits the library");
        Self { parser, known: FxHashMap::default() }
    }

    fn declarator(&mut self, shape: Vec<PieceKind>) -> Option<(usize, Declarator)> {
        if self.known.len() >= CACHED_SHAPES {
            self.known.clear();
        }
        *self.known.entry(shape).or_insert_with_key(|shape| parse_shape(&mut self.parser, shape))
    }
}

fn parse_shape(parser: &mut Parser, shape: &[PieceKind]) -> Option<(usize, Declarator)> {
    // `extern` rules out reading `a * a` as a product.
    let text = format!("extern {} ;", shape.iter().copied().map(example).format(" "));
    let tree = parser.parse(&text, None).filter(|tree| !tree.root_node().has_error())?;
    let declaration = tree.root_node().named_child(0)?;
    declaration.child_by_field_name("type")?;
    // A space comes before each piece.
    let piece = |node: Node| text[..node.start_byte()].matches(' ').count() - 1;

    let mut node = declaration.child_by_field_name("declarator")?;
    let (start, mut qualifier) = (piece(node), None);
    let (mut parameters, mut is_callable, mut indirections) = (None, false, 0);
    loop {
        match node.kind() {
            "identifier" | "type_identifier" | "destructor_name" | "operator_name"
            | "template_function" => break,
            "qualified_identifier" => qualifier = qualifier.or(Some(piece(node))),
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
                qualifier = None;
                is_callable |= parameters.take().is_some();
                indirections += usize::from(!is_callable && node.kind() != "reference_declarator");
            }
            "parenthesized_declarator" | "init_declarator" => {}
            _ => return None,
        }
        let field = |name| node.child_by_field_name(name);
        node = field("declarator").or_else(|| field("name")).or_else(|| node.named_child(0))?;
    }
    let name = piece(node);
    // The grammar lets a built-in type be a name.
    if !matches!(shape[name], PieceKind::Identifier | PieceKind::Operator | PieceKind::Tilde) {
        return None;
    }
    let qualifier = qualifier.unwrap_or(name);
    Some((start, Declarator { qualifier, name, parameters, is_callable, indirections }))
}
