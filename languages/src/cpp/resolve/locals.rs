//! Finds the parameters, variables and types that a function declares, in one pass over its tokens.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use concord_model::{Budget, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::notes::Notes;
use super::postfix::operand_start;
use super::ty::Ty;
use crate::cpp::parse::{
    Code, Declarator, DeclaratorContext, Marks, Shape, Specifiers, is_builtin_type, is_class_key,
    looks_like_macro,
};
use crate::resolve::Decl;

/// A parameter or a local variable.
pub struct Local {
    /// The token of its name.
    pub at: usize,
    /// The token at which it goes out of scope.
    pub end: usize,
    pub source: Source,
    /// What its declarator adds to its type.
    pub marks: Marks,
    pub is_parameter: bool,
    /// Its position in a structured binding.
    pub position: Option<usize>,
    /// It points to a function, and `source` gives the result.
    pub is_callable: bool,
    pub ty: Cell<Option<Ty>>,
    /// The last namesake before it that was not yet known to be out of scope.
    shadows: Option<usize>,
}

/// Where a local's type comes from.
#[derive(Clone)]
pub enum Source {
    /// The name of a type.
    Declared(Range<usize>),
    Value(Range<usize>),
    /// The range that a `for` walks.
    Element(Range<usize>),
    /// It is a template parameter of a lambda, and so may be a type itself.
    Template,
}

impl Source {
    /// That of an `auto`, whose initialiser starts `rest`.
    fn deduced(code: &Code, rest: Range<usize>) -> Self {
        let at = rest.start;
        let value = at + 1..code.find(rest, &[",", ";", ")"]);
        match code.text(at) {
            ":" => Self::Element(value),
            "=" => Self::Value(value),
            "(" | "{" => Self::Value(code.inside(at)),
            _ => Self::Value(at..at),
        }
    }
}

/// All that one function or initialiser declares.
pub struct Locals<'a> {
    /// The function or the variable.
    pub owner: Decl,
    pub notes: RefCell<Notes>,
    /// The tokens that were read.
    pub range: Range<usize>,
    pub all: Vec<Local>,
    /// The line of each `#endif` around it, in order.
    pub endifs: Rc<[u32]>,
    /// In the order in which they stand.
    by_name: FxHashMap<&'a str, Vec<usize>>,
    labels: FxHashMap<&'a str, usize>,
    /// The statements that declare types or open namespaces.
    pub type_statements: Vec<Range<usize>>,
    /// The names that constructors initialise, which are members whatever the parameters are called.
    initialised: FxHashSet<usize>,
}

/// What a pair of braces holds.
#[derive(Clone, Copy)]
enum Block {
    Statements,
    Members,
    /// In `requires { a * b; }`, nothing is declared.
    Requirements,
}

/// Where a declaration may start.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    Statement,
    /// In the brackets of an `if`, a `for` or the like.
    Condition,
    Parameter,
}

impl Site {
    fn shape(self, code: &Code, range: Range<usize>) -> Option<Shape> {
        match self {
            Self::Parameter => Shape::read(code, range, DeclaratorContext::Prototype),
            Self::Statement | Self::Condition => Shape::read(code, range, DeclaratorContext::Block),
        }
    }

    /// Whether the `rest` after the declarator of `name` shows it to be one, and no expression.
    fn declares(self, code: &Code, name: usize, rest: Range<usize>, has_semicolon: bool) -> bool {
        let follower = if rest.is_empty() { "" } else { code.text(rest.start) };
        match (self, follower) {
            (Self::Parameter, "" | "=") | (Self::Condition, "=" | "{" | ":") => true,
            // `a && f(x)` is no declaration, but `It i(x); ...` is.
            (Self::Condition, "(" | ";" | ",") => has_semicolon && code.text_before(name) != "&&",
            (Self::Statement, "=" | "{" | "(" | ";" | ",") => has_semicolon,
            _ => false,
        }
    }
}

fn has_semicolon(code: &Code, range: Range<usize>) -> bool {
    code.text(code.find(range, &[";", ")"])) == ";"
}

fn is_label(code: &Code, at: usize) -> bool {
    code.text(at + 1) == ":" && matches!(code.text_before(at), ";" | "{" | "}")
}

/// A local is named by a bare identifier, which tells `ok && a::f<T>(x);` from a declaration.
fn is_local_name(code: &Code, Declarator { qualifier, name, .. }: Declarator) -> bool {
    code.is_identifier(name) && qualifier == name && code.text(name + 1) != "<"
}

impl<'a> Locals<'a> {
    /// `range` runs from a declaration's name to its end. If the budget is spent, some are missing.
    pub fn read(code: &Code<'a>, range: Range<usize>, owner: &Decl, budget: &Budget) -> Self {
        let is_function = owner.kind.is_function() || owner.kind == Kind::Typedef;
        let locals = Self {
            owner: owner.clone(),
            notes: RefCell::default(),
            range: range.clone(),
            all: Vec::new(),
            endifs: Rc::default(),
            by_name: FxHashMap::default(),
            labels: FxHashMap::default(),
            type_statements: Vec::new(),
            initialised: FxHashSet::default(),
        };
        let mut reader = Reader { code, locals, limit: range.end };
        let parameters = code.find(range.clone(), &["("]);
        if is_function && parameters < range.end {
            let is_call_operator =
                code.text(range.start) == "operator" && parameters == range.start + 1;
            reader.function(if is_call_operator { code.after(parameters) } else { parameters });
        }
        reader.scan(range, budget);
        reader.locals.link_namesakes();
        reader.locals
    }

    /// Lets a lookup pass over the namesakes in blocks that have ended, however many there are.
    fn link_namesakes(&mut self) {
        for namesakes in self.by_name.values_mut() {
            namesakes.sort_by_key(|&index| self.all[index].at);
            let mut open: Vec<usize> = Vec::new();
            for &index in &*namesakes {
                while open.pop_if(|&mut outer| self.all[outer].end <= self.all[index].at).is_some()
                {
                }
                self.all[index].shadows = open.last().copied();
                open.push(index);
            }
        }
    }

    /// Whether the name at `at` is a member that a constructor initialises.
    pub fn is_initialised(&self, at: usize) -> bool {
        self.initialised.contains(&at)
    }

    /// The local that an earlier arm of a conditional declares in the place of the one numbered
    /// `index`, if the name at `at` is past that conditional, and so may mean either.
    pub fn twin(&self, code: &Code, index: usize, at: usize) -> Option<usize> {
        let local = &self.all[index];
        let twin = local
            .shadows
            .filter(|&other| self.all[other].end == local.end && !self.all[other].is_parameter)?;
        let endifs_before = |at| self.endifs.partition_point(|&line| line < code.line(at));
        let is_same_conditional = endifs_before(self.all[twin].at) == endifs_before(local.at);
        (is_same_conditional && endifs_before(local.at) < endifs_before(at)).then_some(twin)
    }

    /// The label that the name at `at` is or goes to.
    pub fn label(&self, code: &Code, at: usize) -> Option<usize> {
        let names_label = code.text_before(at) == "goto" || is_label(code, at);
        self.labels.get(code.text(at)).copied().filter(|_| names_label)
    }

    /// The innermost local that the name at `at` can mean.
    pub fn find(&self, code: &Code, at: usize) -> Option<usize> {
        let namesakes =
            self.by_name.get(code.text(at)).filter(|_| !self.initialised.contains(&at))?;
        let is_in_scope = |&index: &usize| {
            let local = &self.all[index];
            // `[x = x + 1]` and `for (auto x : x)` read the outer one.
            let is_in_source = match &local.source {
                Source::Value(range) | Source::Element(range) => range.contains(&at),
                Source::Declared(..) | Source::Template => false,
            };
            (local.at..local.end).contains(&at) && !is_in_source
        };
        let earlier = &namesakes[..namesakes.partition_point(|&index| self.all[index].at <= at)];
        std::iter::successors(earlier.last().copied(), |&index| self.all[index].shadows)
            .find(is_in_scope)
    }
}

struct Reader<'c, 'a> {
    code: &'c Code<'a>,
    locals: Locals<'a>,
    limit: usize,
}

impl Reader<'_, '_> {
    fn scan(&mut self, range: Range<usize>, budget: &Budget) {
        const TOKENS_BETWEEN_CHECKS: usize = 256;
        let code = self.code;
        // For each open brace, where it closes and what it holds.
        let mut blocks: Vec<(usize, Block)> = Vec::new();
        // A brace that is still to come, and is known to hold no statements.
        let mut announced = None;
        let (mut starts_statement, mut label_end) = (false, None);
        for at in range.take_while(|at| at % TOKENS_BETWEEN_CHECKS != 0 || !budget.has_passed()) {
            if is_label(code, at) {
                self.locals.labels.entry(code.text(at)).or_insert(at);
            }
            while blocks.pop_if(|&mut (close, _)| close < at).is_some() {}
            let text = code.text(at);
            if let Some(&(close, Block::Statements)) = blocks.last().filter(|_| starts_statement) {
                match text {
                    "case" | "default" => label_end = Some(code.find(at..close, &[":"])),
                    "throw" => {}
                    _ if code.text(at + 1) == ":" => label_end = Some(at + 1),
                    _ => {
                        announced = self
                            .statement(at, close)
                            .map(|brace| (brace, Block::Members))
                            .or(announced)
                    }
                }
            }
            let in_class = matches!(blocks.last(), Some((_, Block::Members)));
            starts_statement = matches!(text, "{" | "}" | ";") || label_end == Some(at);
            match text {
                "{" => {
                    let opens_body = matches!(
                        code.text_before(at),
                        ")" | "const" | "override" | "noexcept" | "}"
                    );
                    let block = match announced {
                        Some((brace, block)) if brace == at => block,
                        _ if in_class && !opens_body => Block::Members,
                        _ => Block::Statements,
                    };
                    blocks.push((code.partner(at), block));
                }
                "if" | "for" | "while" | "switch" | "catch" => self.control(at),
                "requires" => {
                    announced = self
                        .requirements(at)
                        .map(|brace| (brace, Block::Requirements))
                        .or(announced)
                }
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

    /// Reads the parameters of the requires-expression at `keyword`, and returns its brace. A
    /// requires-clause has neither, and follows a declarator where an expression follows an operator.
    fn requirements(&mut self, keyword: usize) -> Option<usize> {
        let code = self.code;
        let brace = code.after_call(keyword);
        let is_expression = matches!(
            code.text_before(keyword),
            "requires" | "return" | "=" | "(" | "," | "!" | "&&" | "||"
        );
        if !is_expression || code.text(brace) != "{" {
            return None;
        }
        if brace > keyword + 1 {
            self.parameters(keyword + 1, code.after(brace));
        }
        Some(brace)
    }

    /// Reads the parameters that open at `open`. Their names last until `end`.
    fn parameters(&mut self, open: usize, end: usize) {
        for parameter in self.code.items_inside(open) {
            self.declaration(parameter, end, Site::Parameter);
        }
    }

    /// Returns the brace of the class that the statement defines, if it does.
    fn statement(&mut self, at: usize, close: usize) -> Option<usize> {
        let code = self.code;
        let (specifiers, key) = Specifiers::read(code, at);
        let mut brace = None;
        if is_class_key(code.text(key)) {
            brace = Some(code.find(key..close, &["{", ";", "=", "("]))
                .filter(|&stop| code.text(stop) == "{");
        }
        let is_alias = specifiers.contains(Specifiers::TYPEDEF)
            || matches!(code.text(at), "using" | "namespace");
        let statements = &mut self.locals.type_statements;
        if brace.is_none() && !is_alias {
            // Qt's keyword expands to nothing.
            let at = if matches!(code.text(at), "emit" | "Q_EMIT") && code.text(at + 2) == "(" {
                close
            } else {
                at
            };
            self.declaration(at..close, close, Site::Statement);
        } else if !statements.last().is_some_and(|outer| outer.contains(&at)) {
            statements.push(at..code.find(at..close, &[";"]) + 1);
        }
        brace
    }

    fn control(&mut self, keyword: usize) {
        let code = self.code;
        let open = code.skip(keyword + 1, "constexpr");
        if code.text(open) != "(" {
            return;
        }
        let (inside, first) = (code.inside(open), self.locals.all.len());
        let site = if code.text(keyword) == "catch" { Site::Parameter } else { Site::Condition };
        let semicolon = code.find(inside.clone(), &[";"]);
        let second_end = code.find((semicolon + 1).min(inside.end)..inside.end, &[";"]);
        // The condition of a `for` must have an initialiser if it declares anything.
        for part in [inside.start..inside.end, semicolon + 1..second_end] {
            self.declaration(part, 0, site);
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
                at = code.after(code.skip(at + 1, "constexpr"));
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
        self.parameters(open, end);
        let colon = code.find(code.after(open)..end, &[":", "{", ";"]);
        if code.text(colon) == ":" {
            let names = code.items(colon + 1..end).map(|initialiser| initialiser.start);
            self.locals.initialised.extend(names);
        }
    }

    fn lambda(&mut self, open: usize) {
        let code = self.code;
        let angles = code.after(open);
        let head_end = code.after_angles(angles).unwrap_or(angles);
        let mut parameters = code.after_constraint(head_end);
        // CUDA's `__device__` and the like stand before them.
        while code.is_identifier(parameters) && looks_like_macro(code.text(parameters)) {
            parameters += 1;
        }
        if !matches!(code.text(parameters), "(" | "{" | "mutable" | "->") {
            return;
        }
        let body = code.find(parameters..self.limit, &["{", ";", ")"]);
        if code.text(body) != "{" {
            return;
        }
        let end = code.after(body);
        for capture in code.items_inside(open) {
            let name = code.skip(code.skip(capture.start, "&"), "...");
            if code.is_identifier(name) && code.text(name + 1) == "=" {
                self.add(name, end, Source::Value(name + 2..capture.end));
            }
        }
        for parameter in code.items(angles + 1..head_end - 1) {
            let name = code.find(parameter.clone(), &["="]) - 1;
            if name > parameter.start && code.is_identifier(name) {
                self.add(name, end, Source::Template);
            }
        }
        if code.text(parameters) == "(" {
            self.parameters(parameters, end);
        }
    }

    /// Reads the declaration that starts `range`, if one does. Its names last until `end`.
    fn declaration(&mut self, range: Range<usize>, end: usize, site: Site) {
        let code = self.code;
        let Some(shape) = site.shape(code, range.clone()) else { return };
        let Some(written) = shape.type_id(code) else { return };
        if written.is_auto(code) && code.text(written.end) == "[" {
            let marks = Marks::read(code, range.start..written.end);
            return self.structured_binding(written.end..range.end, marks, end, site);
        }
        let mut next = shape.declaration(code).map(|first| (first.declarator, shape.stop));
        let has_semicolon = next.is_some() && has_semicolon(code, shape.stop..range.end);
        let shared_const = Marks::read(code, range.start..written.end).consts & 1;
        let mut start = range.start;
        while let Some((mut declarator, stop)) = next {
            let mut rest = stop..range.end;
            match declarator.parameters {
                // A parameter that is a function is a pointer to one.
                Some(_) if site == Site::Parameter => declarator.is_callable = true,
                // In a body, the parentheses hold an initialiser unless no value can stand so.
                Some(open) => {
                    let first = code.text(open + 1);
                    declarator.is_callable = matches!(first, ")" | "const")
                        || (is_builtin_type(first) && code.text(open + 2) != "(");
                    rest.start = open;
                }
                None => {}
            }
            if !is_local_name(code, declarator)
                || !site.declares(code, declarator.name, rest.clone(), has_semicolon)
            {
                return;
            }
            let source = if written.is_auto(code) {
                Source::deduced(code, rest.clone())
            } else {
                Source::Declared(written.name.clone())
            };
            let local = self.add(declarator.name, end, source);
            (local.is_callable, local.is_parameter) =
                (declarator.is_callable, site == Site::Parameter);
            local.marks = declarator.marks(code, start);
            local.marks.consts |= shared_const;
            if shape.specifiers.contains(Specifiers::INLINE) {
                // In a body, that can only be `constexpr`.
                local.marks = local.marks.with_const(true);
            }
            local.marks.is_array &= !local.is_parameter;
            let comma = code.find(rest, &[",", ";", ")"]);
            if code.text(comma) != "," {
                return;
            }
            start = comma + 1;
            let Some(shape) = site.shape(code, start..range.end) else { return };
            next = shape.declarator(code).map(|declarator| (declarator, shape.stop));
        }
    }

    /// Reads the `[a, b] = whole` that starts `range`.
    fn structured_binding(&mut self, range: Range<usize>, marks: Marks, end: usize, site: Site) {
        let code = self.code;
        let rest = code.after(range.start)..range.end;
        if site.declares(code, range.start, rest.clone(), has_semicolon(code, rest.clone())) {
            let source = Source::deduced(code, rest);
            for (position, name) in code.items_inside(range.start).enumerate() {
                let local = self.add(name.start, end, source.clone());
                (local.position, local.marks) = (Some(position), marks);
            }
        }
    }

    fn add(&mut self, at: usize, end: usize, source: Source) -> &mut Local {
        let all = &mut self.locals.all;
        self.locals.by_name.entry(self.code.text(at)).or_default().push(all.len());
        let ty = Cell::new(None);
        all.push_mut(Local {
            at,
            end,
            source,
            marks: Marks::default(),
            is_parameter: false,
            position: None,
            is_callable: false,
            ty,
            shadows: None,
        })
    }
}

/// The end of the declaration in which `at` stands, before its body or initialiser.
pub fn declaration_end(code: &Code, mut at: usize) -> usize {
    loop {
        match code.text(at) {
            "" | "}" => return at,
            ";" => return at + 1,
            "{" if !matches!(
                code.text(code.after(at)),
                "," | "{" | "catch" | "(" | ")" | "&&" | "||"
            ) =>
            {
                return code.after(at);
            }
            _ => at = code.after(at),
        }
    }
}
