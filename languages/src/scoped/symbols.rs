//! The symbols of a file that has been read.

use concord_model::{Analysis, Arity, Flags, Kind, Name, Place, Role, Symbol};

use super::parsed::{Definition, Parsed, ScopeKind, Sort};
use crate::limits;

/// Where the symbol of `definition` is, and its qualifier and name, as `log` and `warn` of `log::warn`.
pub fn spelling<'a>(parsed: &Parsed, definition: &'a Definition) -> (Place, &'a str, &'a str) {
    let (qualifier, name) = definition.name.rsplit_once("::").unwrap_or(("", &definition.name));
    (parsed.lines.place(definition.at + definition.name.len() - name.len()), qualifier, name)
}

/// The definitions that are no locals.
pub fn analysis(parsed: &Parsed) -> Analysis {
    let mut analysis = Analysis::default();
    // For each definition, the number of its symbol and how deep that is.
    let mut numbers: Vec<Option<(u32, usize)>> = vec![None; parsed.definitions.len()];
    for (id, definition) in parsed.definitions.iter().enumerate().filter(|(_, it)| it.is_symbol) {
        let mut around =
            parsed.outwards(definition.scope).filter_map(|it| parsed.scopes[it].definition);
        let parent = around.find_map(|outer| numbers[outer]);
        let (depth, symbol) =
            (parent.map_or(1, |(_, depth)| depth + 1), symbol(parsed, definition));
        if depth > limits::SCOPE_DEPTH {
            analysis.met_depth_limit(limits::SCOPE_DEPTH, symbol.line);
        } else {
            let parent = parent.map(|(number, _)| number);
            numbers[id] = Some((analysis.push(Symbol { parent, ..symbol }), depth));
        }
    }
    let too_deep =
        |line| format!("the syntax nests more than {} deep at line {line}", limits::SYNTAX_DEPTH);
    analysis.problems.extend(parsed.too_deep.map(too_deep));
    analysis
}

fn symbol(parsed: &Parsed, definition: &Definition) -> Symbol {
    let Definition { kind, whole, owner, signature, .. } = definition;
    let (place, qualifier, name) = spelling(parsed, definition);
    let mut symbol = Symbol::definition(name, *kind, place);
    [symbol.first_line, symbol.last_line] =
        [whole.start, whole.end].map(|at| parsed.lines.place(at).line);
    let (scope, body) =
        (&parsed.scopes[definition.scope], definition.body.map(|it| &parsed.scopes[it]));
    symbol.bases.extend(body.iter().flat_map(|body| &body.bases).map(|(_, written)| bare(written)));
    if definition.sort == Sort::Impl {
        symbol.role = Role::Lookup;
        symbol.flags.set(Flags::VIRTUAL, !symbol.bases.is_empty());
        return symbol;
    }
    symbol.qualifier = owner.as_ref().map_or(qualifier, |(_, name)| name).into();
    symbol.signature = signature.clone();
    symbol.flags.set(Flags::HAS_CODE, kind.is_function());
    let is_inherited = scope.kind == ScopeKind::Class || !scope.bases.is_empty();
    symbol.flags.set(Flags::VIRTUAL, *kind == Kind::Method && is_inherited);
    symbol.arity = match body.filter(|body| parsed.rules.has_overloads && !body.is_variadic) {
        Some(body) => u8::try_from(body.parameters.len())
            .map(|it| Arity { least: it, most: it })
            .unwrap_or_default(),
        None => Arity { least: 0, most: u8::MAX },
    };
    symbol
}

/// The name of a base, without its path and its arguments.
fn bare(written: &str) -> Name {
    let path = written.split(['<', '[', '(']).next().unwrap_or(written);
    path.rsplit(['.', ':', '*']).next().unwrap_or(path).trim().into()
}

/// Whether a method with the parameters `own` overrides one with `base`'s. Each is a type and a name, and
/// a type of one letter is taken for a type parameter.
pub fn overrides(own: &str, base: &str) -> bool {
    fn types(signature: &str) -> Vec<&str> {
        let mut depth = 0;
        let parameters = signature.split(|c| {
            depth += i32::from(matches!(c, '<' | '(')) - i32::from(matches!(c, '>' | ')'));
            c == ',' && depth == 0
        });
        let types = parameters.map(|it| {
            it.split('<').next().filter(|bare| bare.len() < it.len()).or(it.rsplit(' ').nth(1))
        });
        types
            .map(|it| it.unwrap_or_default().rsplit([' ', '.']).next().unwrap_or_default())
            .collect()
    }
    let (own, base) = (types(own), types(base));
    own.len() == base.len()
        && own.iter().zip(base).all(|(own, base)| *own == base || own.len() == 1 || base.len() == 1)
}
