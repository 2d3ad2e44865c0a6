//! Splits a namespace or a class into statements, and reads those that open with a keyword.

use std::ops::Range;

use concord_model::{Analysis, Flags, Kind, MacroUse, Name, Role, Symbol};
use rustc_hash::FxHashSet;

use super::directives::header_include;
use crate::cpp::parse::{Code, DeclaratorContext, Shape, Specifiers, is_access, looks_like_macro};
use crate::limits;
use crate::quota::{OverQuota, Quota};

/// The symbols of code that has no directives.
pub fn read(code: &Code, quota: &Quota) -> Result<Analysis, OverQuota> {
    let mut reader = Reader {
        code,
        analysis: Analysis::default(),
        namespaces: FxHashSet::default(),
        quota,
        qualified_lengths: Vec::new(),
    };
    reader.statements(code.all(), Scope::default());
    // The reader only stops at a spent quota. This tells why.
    quota.work(0).map(|()| reader.analysis)
}

/// The memory that `symbol` takes.
pub fn symbol_bytes(symbol: &Symbol) -> usize {
    let texts = [&symbol.name, &symbol.qualifier, &symbol.ty, &symbol.signature].map(Name::len);
    let listed = symbol.bases.iter().chain(&symbol.parameters);
    let listed = listed.map(|name| size_of::<Name>() + name.len());
    size_of::<Symbol>() + texts.into_iter().chain(listed).sum::<usize>()
}

/// Collects the symbols of one reading of a file.
pub(super) struct Reader<'c, 'a> {
    pub code: &'c Code<'a>,
    pub analysis: Analysis,
    /// Names that this file shows to be namespaces.
    pub namespaces: FxHashSet<&'a str>,
    quota: &'c Quota,
    /// For each symbol, the length of its name with those of all its scopes.
    qualified_lengths: Vec<usize>,
}

/// The namespace or class that is being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a> {
    pub parent: Option<u32>,
    /// Set within a class, and empty if it has no name.
    pub class: Option<&'a str>,
    pub is_file_local: bool,
    pub depth: usize,
}

/// What is known of a statement before its type or class key.
#[derive(Clone)]
pub(super) struct Statement<'a> {
    pub scope: Scope<'a>,
    pub start: usize,
    /// The end of the enclosing scope.
    pub limit: usize,
    /// Set after `template`.
    pub parameters: Option<Vec<Name>>,
    pub specifiers: Specifiers,
}

impl Statement<'_> {
    /// The shape of the declaration or the declarator that starts at `at`.
    pub fn shape(&self, code: &Code, at: usize) -> Option<Shape> {
        let in_class = self.scope.class.is_some();
        let context = if in_class { DeclaratorContext::Member } else { DeclaratorContext::File };
        Shape::read(code, at..self.limit, context)
    }
}

impl<'a> Reader<'_, 'a> {
    /// Reads the statements in `range` as members of `scope`.
    pub fn statements(&mut self, range: Range<usize>, mut scope: Scope<'a>) {
        scope.depth += 1;
        if scope.depth > limits::SCOPE_DEPTH {
            return self.analysis.met_depth_limit(limits::SCOPE_DEPTH, self.code.line(range.start));
        }
        let mut start = range.start;
        while start < range.end && self.may_go_on() {
            let (limit, specifiers) = (range.end, Specifiers::empty());
            start = self.statement(Statement { scope, start, limit, parameters: None, specifiers });
        }
    }

    /// Counts a step, and tells whether anything is left of the quota.
    pub fn may_go_on(&self) -> bool {
        self.quota.work(1).is_ok()
    }

    /// Pays for `symbol` and adds it. Its whole qualified name counts, since the index spells that out.
    pub fn add(&mut self, symbol: Symbol) -> u32 {
        let scopes = symbol.parent.map_or(0, |parent| self.qualified_lengths[parent as usize]);
        self.qualified_lengths.push(scopes + symbol.qualifier.len() + symbol.name.len());
        // A quota that is passed stays so, which the next `may_go_on` finds.
        _ = self.quota.hold(scopes + symbol_bytes(&symbol));
        self.analysis.push(symbol)
    }

    /// A definition of the name at `at`, which the statement ends before `end`.
    pub fn symbol(&self, statement: &Statement, at: usize, kind: Kind, end: usize) -> Symbol {
        let token = &self.code.tokens[at];
        let mut symbol = Symbol::definition(token.text, kind, token.start());
        symbol.parent = statement.scope.parent;
        symbol.first_line = self.code.line(statement.start).min(token.line);
        symbol.last_line = self.code.line(end - 1).max(token.line);
        symbol.parameters = statement.parameters.clone().unwrap_or_default();
        symbol.flags.set(Flags::FILE_LOCAL, statement.scope.is_file_local);
        symbol
    }

    /// Notes that the word at `at` may be a macro, which linking can then expand.
    pub fn suspect_macro(&mut self, at: usize) {
        let uses = &mut self.analysis.needs.macro_uses;
        if let Some(token) = self.code.tokens.get(at).filter(|token| token.is_identifier())
            && uses.last().is_none_or(|last| last.place != token.start())
        {
            uses.push(MacroUse { name: token.text.into(), place: token.start() });
        }
    }

    /// Notes each macro at the start of a statement that has arguments or ends a line.
    fn suspect_leading_macros(&mut self, mut at: usize) {
        /// More in a row are met again as later statements.
        const LONGEST_RUN: usize = 4;
        for _ in 0..LONGEST_RUN {
            let (code, next) = (self.code, self.code.text(at + 1));
            if !looks_like_macro(code.text(at))
                || !(matches!(next, "(" | ";") || code.starts_line(at + 1))
            {
                return;
            }
            self.suspect_macro(at);
            at = code.after_call(at);
        }
    }

    /// Reads one statement, and returns where the next starts.
    fn statement(&mut self, mut statement: Statement<'a>) -> usize {
        let code = self.code;
        let mut at = statement.start;
        while at < statement.limit {
            if let Some(end) = self.module_line(at, &statement) {
                return end;
            }
            let next = code.text(at + 1);
            at = match code.text(at) {
                ";" | "}" => return at + 1,
                word if is_access(word) && code.text(at + 2) == ":" => return at + 3,
                _ if next == ":"
                    && code.is_word(at)
                    && !matches!(code.text(at), "enum" | "struct" | "class") =>
                {
                    return at + 2;
                }
                "@" | "-" | "+" if let Some(end) = self.objective_c(&statement, at) => return end,
                "typedef" if let Some(end) = self.enum_behind_macro(&statement, at) => return end,
                "export" if next == "{" => return self.linkage_block(&statement, at + 1),
                "export" => at + 1,
                "template" if next == "<" => self.template_head(&mut statement, at + 1),
                "extern" if code.is_literal(at + 1) => {
                    if code.text(at + 2) == "{" {
                        return self.linkage_block(&statement, at + 2);
                    }
                    statement.specifiers |= Specifiers::EXTERN;
                    at + 2
                }
                "inline" if next == "namespace" => return self.namespace(&statement, at + 1),
                "namespace" => return self.namespace(&statement, at),
                "using" => return self.using(&statement, at + 1),
                "concept"
                    if code.text(code.after_attribute(at + 2).unwrap_or(at + 2)) == "="
                        && code.is_word(at + 1) =>
                {
                    let end = self.statement_end(at, &statement);
                    self.add(self.symbol(&statement, at + 1, Kind::Concept, end));
                    return end;
                }
                "extern" if next == "template" => return self.skip(at, &statement),
                "template" | "static_assert" | "_Static_assert" | "if" | "else" | "for"
                | "while" | "do" | "switch" | "case" | "return" | "goto" | "break" | "continue"
                | "try" | "catch" | "throw" | "delete" | "new" | "this" | "sizeof" => {
                    return self.skip(at, &statement);
                }
                _ => match (code.after_attribute(at), self.macro_end(at, &statement)) {
                    (Some(end), _) => end,
                    (_, Some(end)) if statement.parameters.is_some() => end,
                    (_, Some(end)) => {
                        self.suspect_macro(at);
                        return end;
                    }
                    _ => {
                        self.suspect_leading_macros(at);
                        let class = self.class(&statement, at);
                        return class.unwrap_or_else(|| self.declaration(statement, at));
                    }
                },
            };
        }
        at
    }

    /// The index after the next `;`.
    pub fn statement_end(&self, at: usize, statement: &Statement) -> usize {
        self.code.find(at..statement.limit, &[";"]) + 1
    }

    /// Passes over what is no declaration, to the end of its statement or block.
    pub fn skip(&self, at: usize, statement: &Statement) -> usize {
        self.code.after(self.code.find(at..statement.limit, &[";", "{"]))
    }

    /// The end of a macro that stands at `at` in place of a statement, with no `;` after it.
    fn macro_end(&self, at: usize, statement: &Statement) -> Option<usize> {
        let code = self.code;
        let name = code.text(at);
        let is_call = code.text(at + 1) == "(";
        let end = code.after_call(at);
        let next = code.text(end);
        let is_followed_by_statement = end >= statement.limit
            || matches!(next, "namespace" | "template" | "using" | "typedef" | "static_assert")
            || is_access(next)
            || (next == "extern" && code.text(end + 1).starts_with('"'));
        let ends_line =
            code.starts_line(end) && code.is_word(end) && !matches!(next, "noexcept" | "try");
        let is_alone = if is_call {
            ends_line
        } else {
            let is_long_macro = |name: &str| looks_like_macro(name) && name.contains('_');
            ends_line && is_long_macro(name) && is_long_macro(next)
        };
        let is_macro = (is_followed_by_statement || is_alone)
            && code.is_identifier(at)
            && statement.scope.class != Some(name);
        is_macro.then_some(end)
    }

    fn linkage_block(&mut self, statement: &Statement<'a>, open: usize) -> usize {
        self.statements(self.code.inside(open), statement.scope);
        self.code.after(open)
    }

    /// Records the parameters that open at `open`, and returns the index after any `requires`.
    fn template_head(&self, statement: &mut Statement, open: usize) -> usize {
        let code = self.code;
        let Some(end) = code.after_angles(open) else { return open + 1 };
        statement.parameters = Some(code.template_parameters(open + 1..end - 1));
        code.after_constraint(end)
    }

    /// Reads `module a.b:c;`, `import :c;` or `import <a.h>;`, if that starts at `at`, and returns its end.
    fn module_line(&mut self, at: usize, statement: &Statement) -> Option<usize> {
        let code = self.code;
        if !matches!(code.text(at), "module" | "import") || statement.scope.class.is_some() {
            return None;
        }
        if code.text(at) == "import"
            && let Some(header) = header_include(&code.tokens[at + 1..])
        {
            self.analysis.needs.includes.push(header);
            return Some(self.statement_end(at + 1, statement));
        }
        let mut end = code.skip(at + 1, ":");
        while code.is_word(end) && matches!(code.text(end + 1), "." | ":") {
            end += 2;
        }
        end += usize::from(code.is_word(end));
        end = code.after_attribute(end).unwrap_or(end);
        (code.text(end) == ";").then_some(end + 1)
    }

    fn namespace(&mut self, statement: &Statement<'a>, keyword: usize) -> usize {
        let code = self.code;
        let stop = code.find(keyword..statement.limit, &["{", "=", ";"]);
        if code.text(stop) == "=" {
            let end = self.statement_end(stop, statement);
            let alias = self.symbol(statement, stop - 1, Kind::Namespace, end);
            self.namespaces.insert(code.text(stop - 1));
            self.add(Symbol { ty: code.spell(stop + 1..end - 1), ..alias });
            return end;
        }
        let end = code.after(stop);
        if code.text(stop) != "{" {
            return end;
        }
        for at in code.terms(keyword..stop).filter(|&at| looks_like_macro(code.text(at))) {
            self.suspect_macro(at);
        }
        let is_name = |&at: &usize| code.is_identifier(at) && code.text(at + 1) != "(";
        let mut names: Vec<usize> = code.terms(keyword..stop).filter(is_name).collect();
        if !names.iter().all(|&at| looks_like_macro(code.text(at))) {
            // What stands beside the name with no `::` between is an attribute's macro.
            let is_joined = |at: usize| code.text(at - 1) == "::" || code.text(at + 1) == "::";
            names.retain(|&at| !looks_like_macro(code.text(at)) || is_joined(at));
        }
        let mut inner = statement.clone();
        if names.is_empty() {
            let mut unnamed = self.symbol(&inner, keyword, Kind::Namespace, end);
            (unnamed.name, unnamed.role) = (Name::default(), Role::Lookup);
            unnamed.flags |= Flags::TRANSPARENT;
            inner.scope.parent = Some(self.add(unnamed));
            inner.scope.is_file_local = true;
        }
        for at in names.into_iter().take(limits::SCOPE_DEPTH) {
            let mut namespace = self.symbol(&inner, at, Kind::Namespace, end);
            let before = if at == keyword + 1 { keyword.wrapping_sub(1) } else { at - 1 };
            namespace.flags.set(Flags::TRANSPARENT, code.text(before) == "inline");
            self.namespaces.insert(code.text(at));
            inner.scope.parent = Some(self.add(namespace));
        }
        self.statements(code.inside(stop), Scope { class: None, ..inner.scope });
        end
    }

    /// An alias, a directive or a declaration, after its `using`.
    fn using(&mut self, statement: &Statement<'a>, at: usize) -> usize {
        let code = self.code;
        let end = self.statement_end(at, statement);
        let equals = code.find(at..end - 1, &["="]);
        if equals < end - 1 && code.is_identifier(at) {
            let alias = self.symbol(statement, at, Kind::Typedef, end);
            let body = code.find(equals..end - 1, &["{"]);
            self.add(Symbol { ty: code.spell(equals + 1..body), ..alias });
            if body < end - 1 {
                self.class(statement, equals + 1);
            }
            return end;
        }
        let is_directive = matches!(code.text(at), "namespace" | "enum");
        let first = at + usize::from(is_directive || code.text(at) == "typename");
        let operator = code.find(first..end - 1, &["operator"]);
        if operator < end - 1 {
            let using = self.symbol(statement, operator, Kind::Using, end);
            let (name, ty) = (code.operator_name(operator..end - 1), code.spell(first..end - 1));
            self.add(Symbol { name, ty, role: Role::Lookup, ..using });
            return end;
        }
        for item in code.items(first..end - 1).filter(|item| code.is_identifier(item.end - 1)) {
            if !self.may_go_on() {
                break;
            }
            let mut using = self.symbol(statement, item.end - 1, Kind::Using, end);
            using.role = Role::Lookup;
            using.flags.set(Flags::DIRECTIVE, is_directive);
            if code.text(at) == "namespace" {
                self.namespaces.extend(item.clone().map(|at| code.text(at)));
            }
            self.add(Symbol { ty: code.spell(item), ..using });
        }
        end
    }
}
