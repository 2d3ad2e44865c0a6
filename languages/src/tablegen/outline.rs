//! Lists what each statement of one file names, without evaluating anything.

use concord_model::{Analysis, Flags, Include, Kind, LineIndex, Role, Symbol};
use itertools::Itertools;

use super::parse::tree::{Definition, Form, Ident, ItemKind, Statement};
use super::parse::{all_branches, parse};
use crate::limits;

/// The symbols and includes of `text`. Broken statements give what could be read of them.
pub fn analyse(text: &str) -> Analysis {
    let (tokens, lines) = (all_branches(text), LineIndex::new(text));
    let mut outline = Outline { analysis: Analysis::default(), parents: Vec::new() };
    outline.statements(&parse(&tokens, &lines));
    // An include is lexical: it may stand anywhere, and not only where a statement may.
    for (keyword, string) in tokens.iter().tuple_windows() {
        if keyword.text == "include" && string.text.starts_with('"') {
            let line = lines.place(string.offset).line;
            outline.analysis.needs.includes.push(Include::new(string.text.trim_matches('"'), line));
        }
    }
    outline.analysis
}

struct Outline {
    analysis: Analysis,
    /// The symbols whose bodies are open, outermost first.
    parents: Vec<u32>,
}

impl Outline {
    fn statements(&mut self, statements: &[Statement]) {
        for Statement { start, form, .. } in statements {
            match form {
                Form::Class(class) => self.definition(class, Kind::Class, start.line),
                Form::Multiclass(class) => self.definition(class, Kind::Multiclass, start.line),
                Form::Def(def) => self.definition(def, Kind::Record, start.line),
                Form::Defm(defm) => self.definition(defm, Kind::Defm, start.line),
                Form::Defvar(variable) => self.name(&variable.name, Kind::Variable),
                Form::Deftype(name, _) => self.name(name, Kind::Typedef),
                Form::Defset(name, _, body) => {
                    self.name(name, Kind::Defset);
                    self.statements(body);
                }
                Form::Foreach(_, _, body) | Form::Let(_, body) => self.statements(body),
                Form::If(_, then, otherwise) => {
                    self.statements(then);
                    self.statements(otherwise);
                }
                Form::Include(_) | Form::Directive(_) | Form::Check(_) | Form::Empty => {}
            }
        }
    }

    fn symbol(&self, name: &Ident, kind: Kind) -> Symbol {
        let parent = self.parents.last().copied();
        Symbol { parent, ..Symbol::definition(name.text.clone(), kind, name.place) }
    }

    /// Adds a symbol that holds no others.
    fn name(&mut self, name: &Ident, kind: Kind) {
        if !name.text.is_empty() {
            self.analysis.push(self.symbol(name, kind));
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
            match item.kind {
                ItemKind::Declaration(_) => self.name(&item.name, Kind::Field),
                ItemKind::Defvar => self.name(&item.name, Kind::Variable),
                ItemKind::Let | ItemKind::LetBits(_) => {}
            }
        }
        self.statements(&definition.statements);
        self.parents.pop();
    }
}
