//! Finds the parameters, variables and types that a function declares, in one pass over its tokens.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Ty;
use super::postfix::operand_start;
use super::types::TypeName;
use crate::cpp::parse::Code;

pub struct Local {
    /// The token of its name.
    pub at: usize,
    /// The token at which it goes out of scope.
    pub end: usize,
    pub source: Source,
    /// Its context in a structured binding.
    pub position: Option<usize>,
    /// It points to a function, and `source` gives the result.
    pub is_callable: bool,
    pub ty: Cell<Option<Ty>>,
}

/// Where a local's type comes from.
#[derive(Clone)]
pub enum Source {
    /// A written type, and the pointers that the declarator adds.
    Declared(Range<usize>, isize),
    Value(Range<usize>),
    /// The range that a `for` walks.
    Element(Range<usize>),
}

#[derive(Default)]
pub struct Locals<'a> {
    /// The tokens that were read.
    pub range: Range<usize>,
    pub all: Vec<Local>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The statements that declare types or open namespaces.
    pub type_statements: Vec<Range<usize>>,
    /// The names that constructors initialise, which are members whatever the parameters are called.
    initialised: FxHashSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Statement,
    /// In the brackets of an `if`, a `for` or the like.
    Condition,
    Parameter,
}

impl<'a> Locals<'a> {
    /// `range` runs from a declaration's name to its end.
    pub fn read(code: &Code<'a>, range: Range<usize>, is_function: bool) -> Self {
        let mut reader = Reader {
            code,
            locals: Self { range: range.clone(), ..Self::default() },
            limit: range.end,
        };
        let parameters = code.find(range.clone(), &["("]);
        if is_function && parameters < range.end {
            let is_call_operator =
                code.text(range.start) == "operator" && parameters == range.start + 1;
            reader.function(if is_call_operator { code.after(parameters) } else { parameters });
        }
        reader.scan(range);
        reader.locals
    }

    /// The innermost local that the name at `at` can mean.
    pub fn find(&self, code: &Code, at: usize) -> Option<usize> {
        let namesakes =
            self.by_name.get(code.text(at)).filter(|_| !self.initialised.contains(&at))?;
        let is_in_scope = |&index: &usize| {
            let local = &self.all[index];
            // `[x = x + 1]` and `for (auto x : x)` read the outer one.
            let is_in_source = matches!(&local.source, Source::Value(range) | Source::Element(range) if range.contains(&at));
            (local.at..local.end).contains(&at) && !is_in_source
        };
        namesakes.iter().copied().filter(is_in_scope).max_by_key(|&index| self.all[index].at)
    }
}

struct Reader<'c, 'a> {
    code: &'c Code<'a>,
    locals: Locals<'a>,
    limit: usize,
}

impl Reader<'_, '_> {
    fn scan(&mut self, range: Range<usize>) {
        let code = self.code;
        // For each open brace, where it closes and whether it is a class's.
        let mut blocks: Vec<(usize, bool)> = Vec::new();
        let mut class_brace = None;
        let (mut starts_statement, mut label_end) = (false, None);
        for at in range {
            while blocks.pop_if(|&mut (close, _)| close < at).is_some() {}
            let text = code.text(at);
            if let Some(&(close, false)) = blocks.last().filter(|_| starts_statement) {
                match text {
                    "case" | "default" => label_end = Some(code.find(at..close, &[":"])),
                    _ if code.text(at + 1) == ":" => label_end = Some(at + 1),
                    _ => class_brace = self.statement(at, close).or(class_brace),
                }
            }
            let in_class = blocks.last().is_some_and(|&(_, is_class)| is_class);
            starts_statement = matches!(text, "{" | "}" | ";") || label_end == Some(at);
            match text {
                "{" => {
                    let follows_head = in_class
                        && !matches!(
                            code.text(at - 1),
                            ")" | "const" | "override" | "noexcept" | "}"
                        );
                    blocks.push((code.partner(at), class_brace == Some(at) || follows_head));
                }
                "if" | "for" | "while" | "switch" | "catch" => self.control(at),
                "[" if code.text(at + 1) != "[" && operand_start(code, at).is_none() => {
                    self.lambda(at)
                }
                "(" if in_class
                    && !matches!(code.text(at.wrapping_sub(2)), ":" | "," | "=" | "(") =>
                {
                    self.function(at)
                }
                _ => {}
            }
        }
    }

    /// Returns the brace of the class that the statement defines, if it does.
    fn statement(&mut self, at: usize, close: usize) -> Option<usize> {
        let code = self.code;
        let key = at
            + code.tokens[at..]
                .iter()
                .take_while(|token| {
                    matches!(token.text, "static" | "const" | "constexpr" | "typedef")
                })
                .count();
        let is_tagged = matches!(code.text(key), "struct" | "class" | "union" | "enum");
        let brace = is_tagged
            .then(|| code.find(key..close, &["{", ";", "=", "("]))
            .filter(|&stop| code.text(stop) == "{");
        if brace.is_some() || matches!(code.text(at), "using" | "typedef" | "namespace") {
            let is_nested =
                self.locals.type_statements.last().is_some_and(|outer| outer.contains(&at));
            self.locals
                .type_statements
                .extend((!is_nested).then(|| at..code.find(at..close, &[";"]) + 1));
        } else {
            self.declaration(at..close, close, Context::Statement);
        }
        brace
    }

    fn control(&mut self, keyword: usize) {
        let code = self.code;
        let open = keyword + 1 + usize::from(code.text(keyword + 1) == "constexpr");
        if code.text(open) != "(" {
            return;
        }
        let (inside, first) = (code.inside(open), self.locals.all.len());
        let context =
            if code.text(keyword) == "catch" { Context::Parameter } else { Context::Condition };
        let semicolon = code.find(inside.clone(), &[";"]);
        for start in [inside.start, semicolon + 1].into_iter().filter(|&start| start < inside.end) {
            self.declaration(start..inside.end, 0, context);
        }
        if first < self.locals.all.len() {
            let end = self.statement_end(keyword);
            self.locals.all[first..].iter_mut().for_each(|local| local.end = end);
        }
    }

    /// The end of the statement at `at`, with its `else`s.
    fn statement_end(&self, mut at: usize) -> usize {
        let code = self.code;
        let mut open_ifs = 0;
        while at < self.limit {
            let word = code.text(at);
            if matches!(word, "if" | "for" | "while" | "switch" | "catch") {
                open_ifs += usize::from(word == "if");
                at = code.after(at + 1 + usize::from(code.text(at + 1) == "constexpr"));
                continue;
            }
            at = if word == "{" {
                code.after(at)
            } else {
                code.find(at..self.limit, &[";", ")", "}"]) + 1
            };
            if open_ifs == 0 || code.text(at) != "else" {
                break;
            }
            (open_ifs, at) = (open_ifs - 1, at + 1);
        }
        at
    }

    /// Reads the parameters that open at `open`, and any members that are initialised after them.
    fn function(&mut self, open: usize) {
        let code = self.code;
        let end = declaration_end(code, open);
        code.items(code.inside(open))
            .for_each(|parameter| self.declaration(parameter, end, Context::Parameter));
        let colon = code.find(code.after(open)..end, &[":", "{", ";"]);
        if code.text(colon) == ":" {
            self.locals
                .initialised
                .extend(code.items(colon + 1..end).map(|initialiser| initialiser.start));
        }
    }

    fn lambda(&mut self, open: usize) {
        let code = self.code;
        let next = code.after(open);
        let parameters = code.after_angles(next).unwrap_or(next);
        if !matches!(code.text(parameters), "(" | "{" | "mutable" | "->") {
            return;
        }
        let body = code.find(parameters..self.limit, &["{", ";", ")"]);
        let end = code.after(body);
        for capture in code.items(code.inside(open)).filter(|_| code.text(body) == "{") {
            let name = capture.start + usize::from(code.text(capture.start) == "&");
            if code.is_identifier(name) && code.text(name + 1) == "=" {
                self.add(name, end, Source::Value(name + 2..capture.end));
            }
        }
        if code.text(parameters) == "(" && code.text(body) == "{" {
            code.items(code.inside(parameters))
                .for_each(|parameter| self.declaration(parameter, end, Context::Parameter));
        }
    }

    /// Reads the declaration that starts `range`, if one does. Its names last until `end`.
    fn declaration(&mut self, range: Range<usize>, end: usize, context: Context) {
        let code = self.code;
        let Some(written) = TypeName::read(code, range.clone()) else { return };
        let mut at = written.name.end;
        while at < range.end {
            let mut pointers = 0;
            while matches!(
                code.text(at),
                "*" | "&"
                    | "&&"
                    | "..."
                    | "const"
                    | "volatile"
                    | "restrict"
                    | "__restrict"
                    | "__restrict__"
            ) {
                pointers += isize::from(code.text(at) == "*");
                at += 1;
            }
            let is_binding = code.text(at) == "[" && written.is_auto(code);
            let is_wrapped = code.text(at) == "("
                && matches!(code.text(at + 1), "*" | "&")
                && code.after(at) == at + 4
                && matches!(code.text(at + 4), "(" | "[");
            let name = if is_wrapped { at + 2 } else { at };
            let mut next = code.after(at);
            let is_callable = is_wrapped && code.text(next) == "(";
            while code.text(next) == "["
                || (is_callable && code.text(next) == "(")
                || code.after_attribute(next).is_some()
            {
                pointers += isize::from(code.text(next) == "[");
                next = code.after_attribute(next).unwrap_or(code.after(next));
            }
            let stop = code.find(next..range.end, &[",", ";", ")"]);
            let is_declarator = match (context, if next < range.end { code.text(next) } else { "" })
            {
                (Context::Parameter, follower) => {
                    matches!(follower, "" | "=") || code.is_word(next)
                }
                (Context::Condition, "=" | "{" | ":") => true,
                // `a && f(x)` is no declaration, but `It i(x); ...` is.
                (Context::Condition, "(" | ";" | ",") => {
                    code.text(at - 1) != "&&" && code.find(next..range.end, &[";"]) < range.end
                }
                (Context::Statement, "=" | "{" | "(" | ";" | ",") => {
                    code.text(code.find(next..range.end, &[";", ")"])) == ";"
                }
                _ => false,
            };
            if !is_declarator || !(is_binding || code.is_identifier(name)) || name >= range.end {
                return;
            }
            let source = match code.text(next) {
                _ if !written.is_auto(code) => Source::Declared(written.name.clone(), pointers),
                ":" => Source::Element(next + 1..stop),
                "=" => Source::Value(next + 1..stop),
                "(" | "{" => Source::Value(code.inside(next)),
                _ => Source::Value(next..next),
            };
            if is_binding {
                for (position, part) in code.items(code.inside(at)).enumerate() {
                    self.add(part.start, end, source.clone()).position = Some(position);
                }
            } else {
                self.add(name, end, source).is_callable = is_callable;
            }
            if code.text(stop) != "," {
                return;
            }
            at = stop + 1;
        }
    }

    fn add(&mut self, at: usize, end: usize, source: Source) -> &mut Local {
        let all = &mut self.locals.all;
        self.locals.by_name.entry(self.code.text(at)).or_default().push(all.len());
        all.push_mut(Local {
            at,
            end,
            source,
            position: None,
            is_callable: false,
            ty: Cell::new(None),
        })
    }
}

/// The end of the declaration in which `at` stands, before its body or initialiser.
pub fn declaration_end(code: &Code, mut at: usize) -> usize {
    loop {
        match code.text(at) {
            "" | "}" => return at,
            ";" => return at + 1,
            "{" if !matches!(code.text(code.after(at)), "," | "{" | "catch" | "(" | ")") => {
                return code.after(at);
            }
            _ => at = code.after(at),
        }
    }
}
