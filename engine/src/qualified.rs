//! Qualified names as people type them.

use concord_languages::resolve::Decl;

/// Whether `qualifier` is a tail of the scopes of `decl`, whose whole name is `qualified`. An empty
/// first part is the global scope.
pub fn is_within(decl: &Decl, qualified: &str, qualifier: &[String]) -> bool {
    let scopes = format!("::::{}", &qualified[..qualified.len() - decl.name.len()]);
    let wanted = format!("::{}::", qualifier.join("::"));
    // An enumerator may be named with or without its plain enum.
    let parent = decl.enclosing().filter(|parent| !parent.qualifies_members());
    qualifier.is_empty()
        || scopes.ends_with(&wanted)
        || parent.is_some_and(|parent| format!("{scopes}{}::", parent.name).ends_with(&wanted))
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
