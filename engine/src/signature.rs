//! Reads a function as tools print it: in a stack frame, mangled, or with its types.

use std::fmt;
use std::sync::LazyLock;

use concord_model::words::{is_word_char, words};
use cpp_demangle::{DemangleOptions, Symbol};
use regex::Regex;
use rustc_hash::FxHashSet;

/// A short mangled name can stand for a huge one. Only this much of that is read.
const DEMANGLED_BYTES: usize = 16 << 10;

/// What debuggers, sanitizers and crash handlers print before a frame's function.
static FRAME_START: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?:\* )?(?:frame )?#[0-9]+:? +(?:0x[0-9a-fA-F]+ +)?(?:in )?";
    let module = r"[0-9]+ +[!-~]+ +0x[0-9a-fA-F]+ +|(?:==[0-9]+== +)?(?:at|by) 0x[0-9a-fA-F]+: +";
    Regex::new(&format!("(?:^|[ \t])(?:{number}|{module})(?:[!-_a-~]+`)?")).expect("it is valid")
});

static MANGLED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[^0-9A-Za-z_])_?(_[ZR][0-9A-Za-z_$.]{2,})").expect("it is valid")
});

/// What compilers add to a name, and no source spells.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    let unnamed = r"(?:\(anonymous namespace\)|\{anonymous\}|`anonymous namespace')::";
    Regex::new(&format!(r"{unnamed}|\[abi:[0-9A-Za-z_]+\]")).expect("it is valid")
});

/// A function or another symbol, as it was printed.
#[derive(Debug, PartialEq)]
pub struct Signature {
    /// Qualified, without template arguments.
    pub name: String,
    /// Their types or, from a debugger, their names. `None` if there were no brackets.
    pub parameters: Option<Vec<String>>,
    pub is_const: bool,
    /// It was in a frame, or mangled, so it cannot have been meant as anything else.
    pub is_from_tool: bool,
}

/// Where each frame of a trace starts in `text`.
pub fn frame_starts(text: &str) -> impl Iterator<Item = usize> {
    FRAME_START.find_iter(text).map(|found| found.start())
}

impl Signature {
    /// `None` if `text` names nothing.
    pub fn parse(text: &str) -> Option<Self> {
        let frame = FRAME_START.find(text.trim_start()).filter(|found| found.start() == 0);
        let text = &text.trim_start()[frame.map_or(0, |found| found.end())..];
        let demangled = MANGLED.captures(text).and_then(|found| demangle(&found[1]));
        let text = DECORATION.replace_all(demangled.as_deref().unwrap_or(text), "");
        let (names, rest) = names_before_parameters(&text);
        let (parameters, after) = rest.strip_prefix('(').map(split_parameters).unzip();
        // In `main + 56` the name comes first, and in `vtable for Foo` or `int foo()` last.
        let is_first = parameters.is_none() && frame.is_some() && demangled.is_none();
        let name = if is_first { names.into_iter().next() } else { names.into_iter().last() }?;
        Some(Self {
            name: name.trim_end_matches(':').into(),
            parameters,
            is_const: after.is_some_and(|after: &str| after.trim_start().starts_with("const")),
            is_from_tool: frame.is_some() || demangled.is_some(),
        })
    }

    /// How well it fits a function that is declared with `parameters`. More is better.
    pub fn likeness(&self, parameters: &str, is_const: bool) -> (bool, isize, bool) {
        let (own, (theirs, _)) =
            (self.parameters.as_deref().unwrap_or_default(), split_parameters(parameters));
        let shared = |(own, theirs): (&String, &String)| {
            let (own, theirs) = (telling_parts(own), telling_parts(theirs));
            4 * own.intersection(&theirs).count() as isize
                - own.symmetric_difference(&theirs).count() as isize
        };
        (
            own.len() == theirs.len(),
            own.iter().zip(&theirs).map(shared).sum(),
            is_const == self.is_const,
        )
    }
}

fn demangle(mangled: &str) -> Option<String> {
    if let Ok(name) = rustc_demangle::try_demangle(mangled) {
        return Some(format!("{name:#}"));
    }
    // A suffix such as `.cold` names a part of the same function.
    let symbol = Symbol::new(mangled.split('.').next()?).ok()?;
    let mut text = Bounded(String::new());
    _ = symbol.structured_demangle(&mut text, &DemangleOptions::new());
    // The name of a table or a thunk comes in brackets: `{vtable(Foo)}`.
    let text = match text.0.strip_prefix('{').and_then(|text| text.strip_suffix(")}")) {
        Some(special) => special.split_once("}, ").or(special.split_once('('))?.1.into(),
        None => text.0,
    };
    Some(text)
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

/// The qualified names up to the first parameter list, and the text from there on.
fn names_before_parameters(mut text: &str) -> (Vec<String>, &str) {
    let (mut names, mut name, mut depth) = (Vec::new(), String::new(), 0_usize);
    while let Some(c) = text.chars().next() {
        let mut length = c.len_utf8();
        let is_after_operator = name == "operator" || name.ends_with("::operator");
        let latest = names.last().filter(|_| name.is_empty()).unwrap_or(&name);
        let is_after_decltype = latest == "decltype";
        match c {
            _ if depth == 0 && is_after_operator && !is_word_char(c) => {
                length = operator_length(text).max(length);
                name += text[..length].trim_end();
            }
            '(' if depth == 0 && !is_after_decltype => break,
            '<' | '(' => depth += 1,
            '>' | ')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ if is_word_char(c) || matches!(c, ':' | '~') => name.push(c),
            _ => names.extend((!name.is_empty()).then(|| std::mem::take(&mut name))),
        }
        text = &text[length..];
    }
    names.push(name);
    names.retain(|name| name.contains(char::is_alphabetic));
    (names, text)
}

/// How much of `text`, which follows the word `operator`, belongs to its name.
fn operator_length(text: &str) -> usize {
    let rest = text.trim_start();
    let length = if rest.starts_with("()") {
        2
    } else if rest.starts_with(char::is_alphabetic) {
        rest.find(['(', '<']).unwrap_or(rest.len())
    } else {
        rest.find(|c| !"<>=!+-*/%&|^~,[]".contains(c)).unwrap_or(rest.len())
    };
    text.len() - rest.len() + length
}

/// The parameters up to the bracket that closes them, if any does, and what follows that.
fn split_parameters(text: &str) -> (Vec<String>, &str) {
    let (mut parameters, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    let mut after = "";
    for (at, c) in text.char_indices().chain([(text.len(), ')')]) {
        match c {
            '(' | '<' | '{' => depth += 1,
            ')' | '>' | '}' if depth > 0 => depth -= 1,
            ',' | ')' if depth == 0 => {
                // A debugger prints `name=value`.
                parameters.push(text[start..at].split('=').next().unwrap_or_default().trim());
                start = at + 1;
                if c == ')' {
                    after = text.get(start..).unwrap_or_default();
                    break;
                }
            }
            _ => {}
        }
    }
    parameters.retain(|parameter| !matches!(*parameter, "" | "void" | "this"));
    (parameters.into_iter().map(String::from).collect(), after)
}

/// The words and marks of a parameter, but for its scopes, which source often leaves out.
fn telling_parts(parameter: &str) -> FxHashSet<&str> {
    let names = words(parameter).filter(|word| !parameter[word.end..].starts_with("::"));
    names.map(|word| &parameter[word]).chain(parameter.matches(['*', '&'])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_and_its_parameters_are_read_from_what_tools_print() {
        for (text, expected) in [
            ("a::B::f()", "a::B::f()"),
            ("a::List<std::pair<int, int> >::add", "a::List::add"),
            (
                "const char *a::(anonymous namespace)::f[abi:cxx11](a::B<c, d> const&, int)",
                "a::f(a::B<c, d> const&|int)",
            ),
            ("decltype(auto) a::cast<a::B, void (*)(int)>(a::C*)", "a::cast(a::C*)"),
            ("a::Out& a::Out::operator<<(char)", "a::Out::operator<<(char)"),
            ("a::Less::operator()(int, int) const", "a::Less::operator()(int|int)"),
            ("a::B::operator bool() const", "a::B::operator bool()"),
            ("a::f(int)::$_0::operator()() const", "a::f(int)"),
            (" #5 0x000055d0c1a2b3c4 a::B::~B() (bin/cc+0x1a2b3c4)", "a::B::~B()"),
            (
                "#2  0x00007f in a::B::f (this=0x5, n=..., s={x = 1, y = 2}) at b.cpp:3",
                "a::B::f(n|s)",
            ),
            ("* frame #0: 0x0000000100 cc`a::f(n=1) at b.cpp:3:1", "a::f(n)"),
            ("3  cc  0x0000000100 start + 56", "start"),
            ("==12==    by 0x4005F4: a::f(int) (b.cpp:7)", "a::f(int)"),
            ("./cc(_ZN1a1B1fEPKci+0x1a)[0x4005f4]", "a::B::f(char const*|int)"),
            ("__ZN1a1fEv.cold", "a::f()"),
            ("_ZTVN1a1BE", "a::B"),
            ("_ZThn8_N1a1B1fEi", "a::B::f(int)"),
            ("_ZN4toys5Chest4open17h0123456789abcdefE", "toys::Chest::open"),
        ] {
            let Signature { name, parameters, .. } = Signature::parse(text).unwrap();
            let parameters = parameters.map(|all| format!("({})", all.join("|")));
            assert_eq!(name + &parameters.unwrap_or_default(), expected, "{text}");
        }
    }

    #[test]
    fn a_name_that_doubles_at_each_step_is_read_only_in_part() {
        let digit = |step| char::from_digit(step, 36).unwrap().to_ascii_uppercase();
        let steps: String = (0..34).map(|step| format!("S_IS{0}_S{0}_E", digit(step))).collect();
        assert_eq!(Signature::parse(&format!("_Z1f1PIiiE{steps}")).unwrap().name, "f");
    }
}
