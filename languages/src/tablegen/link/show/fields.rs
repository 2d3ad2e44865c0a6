//! Lists all the fields of a record, and tells those that were set from the defaults.

use rustc_hash::FxHashSet;

use super::showing::Showing;
use crate::evaluate::{Field, Gap, Text};
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::Outcome;
use crate::tablegen::link::values::{Assignment, Binding, Bits, Layer, Record, Scope, Value};
use crate::tablegen::parse::tree::{Base, Expr, Id, Item, ItemKind, Type};

/// What a record's classes and its body declare.
#[derive(Default)]
struct Declared<'a> {
    /// The first item of each field, in order.
    fields: Vec<Assignment<'a>>,
    names: FxHashSet<Id>,
    classes: FxHashSet<Id>,
    /// The classes that are missing.
    gaps: Vec<Gap>,
}

impl<'a> Showing<'_, 'a> {
    /// All fields of `record`, in the order of their declarations.
    pub fn fields(&mut self, record: &'a Record<'a>) -> Vec<Field> {
        let mut declared = Declared::default();
        self.or_gap(record.steps()[0], |evaluator| {
            record.layers().try_for_each(|layer| evaluator.declare(&layer, &mut declared))
        });
        self.gaps.append(&mut declared.gaps);
        // A declaration sees only the fields before it, so these are known when they are needed.
        let mut set = FxHashSet::default();
        let field = |declaration: Assignment<'a>| {
            let field = self.field(record, declaration, &set);
            if !field.is_default {
                set.insert(declaration.item.name.id);
            }
            field
        };
        declared.fields.into_iter().map(field).collect()
    }

    fn field(
        &mut self,
        record: &'a Record<'a>,
        declaration: Assignment<'a>,
        set: &FxHashSet<Id>,
    ) -> Field {
        let item = declaration.item;
        let value = self.alone(|evaluator| evaluator.field(record, &item.name));
        let origin = self.alone(|evaluator| {
            let assignments = evaluator.assignments(record, item.name.id)?;
            let last = assignments.first().copied().unwrap_or(declaration);
            let is_declared = last.item.declared_type().is_some()
                && !record.own.body.as_ptr_range().contains(&std::ptr::from_ref(last.item));
            // A later class may declare the field again, which sets it only if the value differs.
            let is_default = value.is_ok()
                && is_declared
                && !evaluator.is_given(&last.item.value, last.scope, set)?
                && (std::ptr::eq(last.item, item)
                    || evaluator.value(&item.value, None).ok() == value.clone().ok());
            Ok((last.location(), is_default))
        });
        let (location, is_default) = origin.unwrap_or((declaration.location(), false));
        let ty = self.evaluator.type_name(item, matches!(value, Ok(Value::Code(_))));
        let value = value.and_then(|value| match value {
            // It is a bit of another field.
            Value::Bits(Bits { each: [bit], .. }) if ty == "bit" => {
                Ok(Text { text: bit.to_string(), records: Vec::new() })
            }
            _ => self.text(value),
        });
        Field { name: item.name.text.clone(), ty, value, location, is_default }
    }
}

impl<'a> Evaluator<'a> {
    fn declare(&mut self, layer: &Layer<'a>, declared: &mut Declared<'a>) -> Outcome<()> {
        self.arena.work(layer.parents.len() + layer.body.len())?;
        for parent in layer.parents {
            if !declared.classes.insert(parent.name.id) {
                continue;
            }
            match self.class(&parent.name) {
                Ok(class) => self.nested(|this| this.declare(&class.layer, declared))?,
                Err(fault) => {
                    let location = (layer.file, parent.name.place);
                    declared.gaps.push(Gap { location, cause: fault.cause });
                }
            }
        }
        for item in layer.body {
            if !matches!(item.kind, ItemKind::Defvar) && declared.names.insert(item.name.id) {
                declared.fields.push(Assignment { item, file: layer.file, scope: None });
            }
        }
        Ok(())
    }

    /// Whether `expr` uses `NAME`, an argument that is given, or one of the fields that are `set`.
    fn is_given(&self, expr: &'a Expr, scope: Scope<'a>, set: &FxHashSet<Id>) -> Outcome<bool> {
        let (mut pending, mut seen) = (vec![expr], FxHashSet::default());
        while let Some(expr) = pending.pop() {
            for name in self.names_in(expr)? {
                if name == self.name_id || set.contains(&name) {
                    return Ok(true);
                } else if !seen.insert(name) {
                    continue;
                }
                self.arena.scan(scope.map_or(0, |frame| frame.size))?;
                for frame in std::iter::successors(scope, |frame| frame.outer) {
                    match frame.binding {
                        Binding::Defvar(id, thunk) if id == name => pending.push(thunk.expr),
                        Binding::Arguments(parameters, thunks) => {
                            let mut arguments = parameters.iter().zip(thunks);
                            let Some((item, thunk)) =
                                arguments.find(|(item, _)| item.name.id == name)
                            else {
                                continue;
                            };
                            if thunk.get().is_some_and(|thunk| !thunk.is_default_of(item)) {
                                return Ok(true);
                            }
                            pending.push(&item.value);
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(false)
    }

    /// The type of a field, as `llvm-tblgen` prints it. There the value tells `code` from `string`.
    fn type_name(&self, declaration: &Item, is_code: bool) -> String {
        let ItemKind::Declaration(written) = &declaration.kind else { return String::new() };
        let Type { lists, base } = self.unaliased(written.ty);
        let base = match base {
            Base::Bit => "bit".into(),
            Base::Bits(width) => format!("bits<{width}>"),
            Base::Int => "int".into(),
            Base::String if is_code => "code".into(),
            Base::String => "string".into(),
            Base::Dag => "dag".into(),
            Base::Named(class) => {
                self.classes.get(&class).map_or(&written.name, |class| class.name).text.to_string()
            }
        };
        format!("{}{base}{}", "list<".repeat(lists), ">".repeat(lists))
    }
}
