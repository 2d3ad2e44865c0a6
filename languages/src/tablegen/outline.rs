//! Lists what each statement of one file names, without evaluating anything.

use concord_model::{Analysis, Flags, Kind, LineIndex, Role, Symbol};

use super::parse::tree::{Base, Definition, Form, Ident, ItemKind, Statement, TypeRef};
use super::parse::{all_branches, includes, parse};
use crate::limits;

/// The symbols and includes of `text`. Broken statements give what could be read of them.
pub fn analyse(text: &str) -> Analysis {
    let (tokens, lines) = (all_branches(text), LineIndex::new(text));
    let mut outline = Outline { analysis: Analysis::default(), parents: Vec::new(), blocks: 0 };
    for statement in parse(&tokens, &lines) {
        outline.statements(&[statement]);
    }
    outline.analysis.needs.includes = includes(&tokens, &lines);
    outline.analysis
}

struct Outline {
    analysis: Analysis,
    /// The symbols whose bodies are open, outermost first.
    parents: Vec<u32>,
    /// How many bodies of `foreach`, `if` and `let` are open.
    blocks: usize,
}

impl Outline {
    fn statements(&mut self, statements: &[Statement]) {
        for Statement { start, form, .. } in statements {
            match form {
                Form::Class(class) => self.definition(class, Kind::Class, start.line),
                Form::Multiclass(class) => self.definition(class, Kind::Multiclass, start.line),
                Form::Def(def) => self.definition(def, Kind::Record, start.line),
                Form::Defm(defm) => self.definition(defm, Kind::Defm, start.line),
                // It is local, and with no parent it would pass for the global of its name.
                Form::Defvar(_) if self.blocks > 0 && self.parents.is_empty() => {}
                Form::Defvar(variable) => self.name(&variable.name, Kind::Variable, None),
                Form::Deftype(name, _) => self.name(name, Kind::Typedef, None),
                Form::Defset(name, ty, body) => {
                    self.name(name, Kind::Defset, Some(ty));
                    self.statements(body);
                }
                Form::Foreach(_, _, body) | Form::Let(_, body) => self.block(body),
                Form::If(_, then, otherwise) => {
                    self.block(then);
                    self.block(otherwise);
                }
                Form::Include(_) | Form::Directive(_) | Form::Check(_) | Form::Empty => {}
            }
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        self.blocks += 1;
        self.statements(statements);
        self.blocks -= 1;
    }

    fn symbol(&self, name: &Ident, kind: Kind) -> Symbol {
        let parent = self.parents.last().copied();
        Symbol { parent, ..Symbol::definition(name.text.clone(), kind, name.place) }
    }

    /// Adds a symbol that holds no others. Of its type, only the class is kept.
    fn name(&mut self, name: &Ident, kind: Kind, ty: Option<&TypeRef>) {
        let class = ty.filter(|written| matches!(written.ty.base, Base::Named(_)));
        let ty = class.map(|class| class.name.text.clone()).unwrap_or_default();
        if !name.text.is_empty() {
            self.analysis.push(Symbol { ty, ..self.symbol(name, kind) });
        }
    }

    fn definition(&mut self, definition: &Definition, kind: Kind, first_line: u32) {
        let Definition { name, parents, last_line, .. } = definition;
        let bases = parents.iter().map(|parent| parent.name.text.clone());
        let bases = bases.filter(|base| !base.is_empty()).collect();
        let mut symbol =
            Symbol { first_line, last_line: *last_line, bases, ..self.symbol(name, kind) };
        // An anonymous record is kept for its fields and parents, which names within it may mean.
        if name.text.is_empty() {
            symbol.role = Role::Lookup;
            symbol.flags = Flags::TRANSPARENT;
        }
        let index = self.analysis.push(symbol);
        if self.parents.len() >= limits::SCOPE_DEPTH {
            return self.analysis.met_depth_limit(limits::SCOPE_DEPTH, name.place.line);
        }
        self.parents.push(index);
        for item in &definition.body {
            match &item.kind {
                ItemKind::Declaration(ty) => self.name(&item.name, Kind::Field, Some(ty)),
                ItemKind::Defvar => self.name(&item.name, Kind::Variable, None),
                _ => {}
            }
        }
        self.statements(&definition.statements);
        self.parents.pop();
    }
}
