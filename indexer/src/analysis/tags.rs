//! Languages that a tree-sitter grammar and its tag query are enough for, one row each.
//!
//! A pattern captures a `@name` within a `@definition.KIND`. `@scope` in place of that gives the
//! definitions within it a qualifier, and so does `@qualifier`.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use concord_model::{Analysis, Flags, Kind, Place, Role, Symbol};
use itertools::Itertools;
use tree_sitter::{Node, ParseOptions, Parser, Query, QueryCursor, StreamingIterator};

use crate::language::Language;
use crate::limits;

struct Grammar {
    grammar: tree_sitter::Language,
    query: Query,
}

/// The first pattern that names a place counts, so ours go before the grammar's own, which they refine.
fn row(language: Language) -> Option<(tree_sitter::Language, [&'static str; 3])> {
    Some(match language {
        Language::Python => {
            (tree_sitter_python::LANGUAGE.into(), [PYTHON, tree_sitter_python::TAGS_QUERY, ""])
        }
        Language::Rust => {
            (tree_sitter_rust::LANGUAGE.into(), [RUST, tree_sitter_rust::TAGS_QUERY, ""])
        }
        Language::Go => (tree_sitter_go::LANGUAGE.into(), [GO, tree_sitter_go::TAGS_QUERY, ""]),
        Language::Java => {
            (tree_sitter_java::LANGUAGE.into(), [JAVA, tree_sitter_java::TAGS_QUERY, ""])
        }
        Language::JavaScript => (
            tree_sitter_javascript::LANGUAGE.into(),
            [tree_sitter_javascript::TAGS_QUERY, SCRIPT, ""],
        ),
        Language::TypeScript => (
            tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            [tree_sitter_typescript::TAGS_QUERY, tree_sitter_javascript::TAGS_QUERY, TYPESCRIPT],
        ),
        Language::Tsx => (
            tree_sitter_typescript::LANGUAGE_TSX.into(),
            [tree_sitter_typescript::TAGS_QUERY, tree_sitter_javascript::TAGS_QUERY, TYPESCRIPT],
        ),
        Language::Shell => (tree_sitter_bash::LANGUAGE.into(), [SHELL, "", ""]),
        _ => return None,
    })
}

const PYTHON: &str = "
    (assignment left: (identifier) @name right: (lambda)) @definition.function
    (class_definition body: (block (expression_statement (assignment left: (identifier) @name) @definition.field)))";

const RUST: &str = "
    (struct_item name: (_) @name) @definition.struct
    (enum_item name: (_) @name) @definition.enum
    (union_item name: (_) @name) @definition.union
    (type_item name: (_) @name) @definition.typedef
    (associated_type name: (_) @name) @definition.typedef
    (enum_variant name: (_) @name) @definition.enumerator
    (field_declaration name: (_) @name) @definition.field
    [(const_item name: (_) @name) (static_item name: (_) @name)] @definition.variable
    [(function_item name: (_) @name) (function_signature_item name: (_) @name)] @definition.function
    (impl_item type: [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @scope";

const GO: &str = "
    (type_spec name: (_) @name type: (struct_type)) @definition.struct
    (type_spec name: (_) @name type: (interface_type)) @definition.interface
    (type_alias name: (_) @name) @definition.typedef
    (method_declaration receiver: (parameter_list (_ type: [(type_identifier) @qualifier (_ (type_identifier) @qualifier)])) name: (_) @name) @definition.method
    (method_elem name: (_) @name) @definition.method
    (field_declaration name: (_) @name) @definition.field
    [(var_spec name: (identifier) @name) (const_spec name: (identifier) @name)] @definition.variable";

const JAVA: &str = "
    (enum_declaration name: (_) @name) @definition.enum
    (enum_constant name: (_) @name) @definition.enumerator
    (record_declaration name: (_) @name) @definition.class
    (annotation_type_declaration name: (_) @name) @definition.interface
    [(constructor_declaration name: (_) @name) (annotation_type_element_declaration name: (_) @name)] @definition.method
    [(field_declaration declarator: (_ name: (_) @name)) (constant_declaration declarator: (_ name: (_) @name))] @definition.field";

const SCRIPT: &str = "
    (method_definition name: (_) @name) @definition.method
    (variable_declarator name: (identifier) @name) @definition.variable";

const TYPESCRIPT: &str = "
    (enum_declaration name: (_) @name) @definition.enum
    (type_alias_declaration name: (_) @name) @definition.typedef
    (internal_module name: (_) @name) @definition.module
    (method_definition name: (_) @name) @definition.method
    [(public_field_definition name: (_) @name) (property_signature name: (_) @name)] @definition.field
    (variable_declarator name: (identifier) @name) @definition.variable";

const SHELL: &str = "
    (function_definition name: (_) @name) @definition.function
    (program (variable_assignment name: (variable_name) @name) @definition.variable)";

fn grammar(language: Language) -> Option<&'static Grammar> {
    static GRAMMARS: [OnceLock<Option<Grammar>>; 256] = [const { OnceLock::new() }; 256];
    let compile = || {
        let (grammar, queries) = row(language)?;
        let source = queries.join("\n");
        let mut query = Query::new(&grammar, &source).expect("the queries fit their grammars");
        // References are found as words, so the patterns for them would only cost time.
        for pattern in 0..query.pattern_count() {
            let text =
                &source[query.start_byte_for_pattern(pattern)..query.end_byte_for_pattern(pattern)];
            if !text.contains("@definition.") && !text.contains("@scope") {
                query.disable_pattern(pattern);
            }
        }
        Some(Grammar { grammar, query })
    };
    GRAMMARS[language as usize].get_or_init(compile).as_ref()
}

struct Tag<'a> {
    whole: Node<'a>,
    name: Node<'a>,
    qualifier: Option<Node<'a>>,
    /// `None` for a scope.
    kind: Option<Kind>,
    pattern: usize,
}

pub(super) fn analyse(text: &str, language: Language) -> Analysis {
    let Some(Grammar { grammar, query }) = grammar(language) else { return Analysis::default() };
    let mut parser = Parser::new();
    parser.set_language(grammar).expect("the grammar fits the library");
    // Tree-sitter reports every hundred steps, and sound code takes about one step a byte.
    let mut budget = 0..1000 + text.len() / 5;
    let mut spend =
        |_: &_| budget.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
    let options = ParseOptions::new().progress_callback(&mut spend);
    let read = &mut |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    let Some(tree) = (text.len() <= limits::GRAMMAR_BYTES)
        .then(|| parser.parse_with_options(read, None, Some(options)))
        .flatten()
    else {
        return Analysis::without_symbols(format!(
            "symbols are not read in files of this language over {} MiB, or this hard to parse",
            limits::GRAMMAR_BYTES >> 20
        ));
    };

    let (mut cursor, mut tags) = (QueryCursor::new(), Vec::new());
    cursor.set_max_start_depth(Some(4 * limits::SCOPE_DEPTH as u32));
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        let captures = || {
            found
                .captures()
                .iter()
                .map(|capture| (query.capture_names()[capture.index as usize], capture.node))
        };
        let named = |wanted| captures().find(|&(name, _)| name == wanted).map(|(_, node)| node);
        let whole =
            captures().find(|&(name, _)| name == "scope" || name.starts_with("definition."));
        if let Some(((capture, whole), name)) = whole.zip(named("name")) {
            let kind = capture.strip_prefix("definition.").map(|kind| match kind {
                "module" => Kind::Namespace,
                kind => kind.parse().unwrap_or(Kind::Variable),
            });
            tags.push(Tag {
                whole,
                name,
                qualifier: named("qualifier"),
                kind,
                pattern: found.pattern_index,
            });
        }
    }
    tags.sort_by_key(|tag| tag.pattern);
    let tags = tags.into_iter().unique_by(|tag| tag.name.start_byte());
    symbols(
        tags.sorted_by_key(|tag| {
            (tag.whole.start_byte(), usize::MAX - tag.whole.end_byte(), tag.name.start_byte())
        }),
        text,
    )
}

fn symbols<'a>(tags: impl Iterator<Item = Tag<'a>>, text: &str) -> Analysis {
    let mut analysis = Analysis::default();
    // Each open symbol, and where it ends.
    let mut open: Vec<(u32, usize)> = Vec::new();
    for Tag { whole, name, qualifier, kind, .. } in tags {
        while open.pop_if(|(_, end)| *end <= whole.start_byte()).is_some() {}
        let around = open.last().map(|&(parent, _)| analysis.symbols[parent as usize].kind);
        let own_kind = match (kind, around) {
            (Some(Kind::Variable), Some(Kind::Function | Kind::Method)) => continue,
            (
                Some(Kind::Function),
                Some(Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum),
            ) => Kind::Method,
            (kind, _) => kind.unwrap_or(Kind::Class),
        };
        let line = |point: tree_sitter::Point| point.row as u32 + 1;
        let place =
            Place::new(line(name.start_position()), name.start_position().column as u32 + 1);
        let mut symbol = Symbol::definition(&text[name.byte_range()], own_kind, place);
        (symbol.first_line, symbol.last_line) =
            (line(whole.start_position()), line(whole.end_position()));
        symbol.parent = open.last().map(|&(parent, _)| parent);
        symbol.qualifier = qualifier.map(|node| text[node.byte_range()].into()).unwrap_or_default();
        symbol.flags.set(Flags::HAS_CODE, own_kind.is_function());
        symbol.role = if kind.is_some() { Role::Definition } else { Role::Lookup };
        let index = analysis.push(symbol);
        if open.len() >= limits::SCOPE_DEPTH {
            analysis.met_depth_limit(limits::SCOPE_DEPTH, place.line);
        } else if !matches!(own_kind, Kind::Variable | Kind::Field) {
            open.push((index, whole.end_byte()));
        }
    }
    analysis
}
