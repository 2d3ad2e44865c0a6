//! Finds where a string that evaluation gave is written.
//!
//! Evaluation never copies a string that it only hands on. So a value's address tells which literal
//! it is, through any number of template arguments and `let`s, at no cost to evaluation.

use std::cell::OnceCell;

use concord_model::Place;

use crate::tablegen::link::files::Files;
use crate::tablegen::link::values::Location;
use crate::tablegen::parse::tree::{Expr, Form, Item, Literal, Statement};

/// The strings, code blocks and `$names` of a root's wanted files.
pub struct Literals<'a> {
    files: &'a Files,
    /// By address, each with its file. Most roots never need them.
    sorted: OnceCell<Vec<(usize, &'a Literal)>>,
}

impl<'a> Literals<'a> {
    /// Those of `files`.
    pub fn new(files: &'a Files) -> Self {
        Self { files, sorted: OnceCell::new() }
    }

    /// All of them, each with its file.
    pub fn all(&self) -> &[(usize, &'a Literal)] {
        self.sorted.get_or_init(|| {
            let mut all = Vec::new();
            for file in (0..self.files.0.len()).filter(|&file| self.files.is_wanted(file)) {
                each_value(self.files.statements(file), &mut |value| {
                    value.walk(&mut |part| match part {
                        Expr::Str(text) | Expr::Code(text) => all.push((file, text)),
                        Expr::Dag(arguments) => {
                            let names = arguments.iter().flat_map(|argument| &argument.name);
                            all.extend(names.map(|name| (file, name)));
                        }
                        _ => {}
                    })
                });
            }
            all.retain(|(_, literal)| !literal.is_empty());
            all.sort_unstable_by_key(|(_, literal)| literal.as_ptr());
            all
        })
    }

    /// The literal that `text` is, or starts. `None` if it was pasted together.
    pub fn holding(&self, text: &str) -> Option<(usize, &'a Literal)> {
        let all = self.all();
        let found = all.binary_search_by_key(&text.as_ptr(), |(_, literal)| literal.as_ptr());
        found.ok().map(|index| all[index])
    }

    /// Where that literal starts.
    pub fn place_of(&self, text: &str) -> Option<Location> {
        self.holding(text).map(|(file, literal)| (file, literal.place))
    }
}

/// The place of the byte at `offset` in a code block.
pub fn place_within(code: &Literal, offset: usize) -> Place {
    let before = &code.as_bytes()[..offset];
    match memchr::memrchr(b'\n', before) {
        Some(line_end) => {
            let lines = memchr::memchr_iter(b'\n', before).count();
            Place::new(code.place.line + lines as u32, (offset - line_end) as u32)
        }
        None => Place::new(code.place.line, code.place.column + offset as u32),
    }
}

/// Visits each outermost value that can reach a field.
fn each_value<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Expr)) {
    let values = |items: &'a [Item]| items.iter().map(|item| &item.value);
    for statement in statements {
        match &statement.form {
            Form::Class(it) | Form::Multiclass(it) | Form::Def(it) | Form::Defm(it) => {
                let arguments = it.parents.iter().flat_map(|parent| &parent.arguments);
                arguments.for_each(|argument| visit(&argument.value));
                values(&it.template_arguments).chain(values(&it.body)).for_each(&mut *visit);
                each_value(&it.statements, visit);
            }
            Form::Defvar(item) => visit(&item.value),
            Form::Defset(_, _, body) => each_value(body, visit),
            Form::Foreach(_, list, body) => {
                visit(list);
                each_value(body, visit);
            }
            Form::If(_, then, otherwise) => {
                each_value(then, visit);
                each_value(otherwise, visit);
            }
            Form::Let(items, body) => {
                values(items).for_each(&mut *visit);
                each_value(body, visit);
            }
            _ => {}
        }
    }
}
