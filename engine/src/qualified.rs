//! Qualified names as people type them.

use concord_languages::Vocabulary;
use concord_languages::llvm_ir::overloaded_names;
use concord_languages::resolve::Decl;
use itertools::Itertools;

/// Whether `qualifier` is a tail of the scopes of `decl`, whose whole name is `qualified`. An empty
/// first part is the global scope.
pub fn is_within(decl: &Decl, qualified: &str, qualifier: &[String]) -> bool {
    let scopes = format!("::::{}", &qualified[..qualified.len() - decl.name.len()]);
    let wanted = format!("::{}::", qualifier.join("::"));
    qualifier.is_empty()
        || scopes.ends_with(&wanted)
        || names_transparent_scopes(decl, &scopes[2..], qualifier)
}

/// Whether `qualifier` is a tail of `scopes` that also names some of the plain enums and inline
/// namespaces around `decl`, which a qualified name leaves out.
fn names_transparent_scopes(decl: &Decl, scopes: &str, qualifier: &[String]) -> bool {
    let depth = decl.written_path().len();
    let mut transparent = decl.ancestors().filter(|parent| !parent.qualifies_members()).peekable();
    let mut wanted = qualifier.iter().rev().peekable();
    for (passed, scope) in scopes.rsplit("::").skip(1).enumerate() {
        while let Some(parent) =
            transparent.next_if(|parent| parent.written_path().len() + passed == depth)
        {
            wanted.next_if(|name| !name.is_empty() && parent.name == **name);
        }
        if wanted.next().is_some_and(|name| name != scope) {
            return false;
        }
    }
    wanted.next().is_none()
}

/// The scopes and the bare name of `a::b::name`, as the index spells it.
pub fn split_name(text: &str) -> (Vec<String>, String) {
    // `operator std::string` has a `::` of its own.
    let operator = text.find("operator ").unwrap_or(text.len());
    let (scopes, name) = text[..operator]
        .rfind("::")
        .map_or((None, text), |at| (Some(&text[..at]), &text[at + 2..]));
    let scopes =
        scopes.into_iter().flat_map(|scopes| scopes.split("::")).map(String::from).collect();
    let symbol =
        name.strip_prefix("operator ").filter(|rest| !rest.starts_with(char::is_alphabetic));
    (scopes, symbol.map_or(name.into(), |symbol| format!("operator{}", symbol.replace(' ', ""))))
}

/// The names that `text` may stand for, likeliest first.
pub fn spellings(text: &str) -> Vec<String> {
    let word = |vocabulary: Vocabulary, word: &str| format!("{}::{word}", vocabulary.scope());
    if text.starts_with('-') {
        let whole = text.trim_start_matches('-');
        let name = whole.split('=').next().unwrap_or(whole);
        let flags = [whole, name, &format!("{name}=")].map(|flag| word(Vocabulary::Flag, flag));
        return flags.into_iter().chain([word(Vocabulary::Pass, name)]).unique().collect();
    }
    match text.split_at_checked(1) {
        Some(("!", name)) => vec![word(Vocabulary::Type, name)],
        Some(("#", name)) => vec![word(Vocabulary::Attribute, name)],
        _ => overloaded_names(text).map(String::from).collect(),
    }
}
