//! Finds which class or `let` has the last word on a record's field, and evaluates only that.

use std::cell::Cell;

use super::evaluator::Evaluator;
use super::values::{Binding, Class, Known, Layer, Outcome, Record, Scope, Thunk, Value, fault};
use crate::tablegen::parse::tree::{ClassRef, Id, Ident, Item, ItemKind};

fn sets(item: &Item, field: Id) -> bool {
    item.name.id == field && !matches!(item.kind, ItemKind::Defvar)
}

/// The layers of a record, the one with the last word first.
fn layers<'a>(record: &'a Record<'a>) -> Vec<Layer<'a>> {
    let defms = std::iter::successors(record.defm, |defm| defm.outer).map(|defm| defm.layer);
    let mut layers: Vec<_> = [record.own].into_iter().chain(defms).collect();
    layers.reverse();
    layers
}

impl<'a> Evaluator<'a> {
    /// The class called `name`.
    pub fn class(&self, name: &Ident) -> Outcome<&'a Class<'a>> {
        self.classes
            .get(&name.id)
            .copied()
            .map_or_else(|| fault(format!("the class `{}` is not defined", name.text)), Ok)
    }

    /// A `defm` lists its multiclasses among its parents, and they are no classes.
    fn known_classes(&self, parents: &'a [ClassRef]) -> Vec<(usize, &'a Class<'a>)> {
        parents
            .iter()
            .enumerate()
            .filter_map(|(index, parent)| Some((index, *self.classes.get(&parent.name.id)?)))
            .collect()
    }

    /// Whether the body or a parent of `layer` sets `field`.
    pub fn knows_field(&mut self, layer: &Layer<'a>, field: Id) -> Outcome<bool> {
        if layer.body.iter().any(|item| sets(item, field)) {
            return Ok(true);
        }
        for parent in layer.parents {
            if let Some(&class) = self.classes.get(&parent.name.id)
                && self.class_has(class, field)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn class_has(&mut self, class: &'a Class<'a>, field: Id) -> Outcome<bool> {
        if let Some(&known) = self.has_field.get(&(class.id, field)) {
            return Ok(known);
        }
        let has = self.nested(|this| this.knows_field(&class.layer, field))?;
        self.has_field.insert((class.id, field), has);
        Ok(has)
    }

    /// Whether `record` derives from the class `ancestor`.
    pub fn is_a(&mut self, record: &'a Record<'a>, ancestor: Id) -> Outcome<bool> {
        let defms =
            std::iter::successors(record.defm, |defm| defm.outer).map(|defm| defm.layer.parents);
        [record.own.parents]
            .into_iter()
            .chain(defms)
            .try_fold(false, |is_a, parents| Ok(is_a || self.any_derives(parents, ancestor)?))
    }

    fn any_derives(&mut self, parents: &'a [ClassRef], ancestor: Id) -> Outcome<bool> {
        for parent in parents {
            let Some(&class) = self.classes.get(&parent.name.id) else { continue };
            let derives = match self.derives.get(&(class.id, ancestor)) {
                Some(&known) => known,
                None => {
                    let derives = class.id == ancestor
                        || self.nested(|this| this.any_derives(class.layer.parents, ancestor))?;
                    *self.derives.entry((class.id, ancestor)).or_insert(derives)
                }
            };
            if derives {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The value of a field that `record` must have.
    pub fn field(&mut self, record: &'a Record<'a>, name: &Ident) -> Outcome<Value<'a>> {
        self.optional_field(record, name.id)?
            .map_or_else(|| fault(format!("`{}` has no field `{}`", record.name, name.text)), Ok)
    }

    /// The value of `field`, if `record` has it.
    pub fn optional_field(
        &mut self,
        record: &'a Record<'a>,
        field: Id,
    ) -> Outcome<Option<Value<'a>>> {
        let mut known = std::iter::successors(record.known.get(), |known| known.next);
        if let Some(known) = known.find(|known| known.field == field) {
            return known.value.get().map_or_else(
                || fault(format!("a field of `{}` depends on itself or on a fault", record.name)),
                |value| Ok(Some(value)),
            );
        }
        let layers = layers(record);
        if !layers.iter().try_fold(false, |has, layer| {
            self.knows_field(layer, field).map(|knows| has || knows)
        })? {
            return Ok(None);
        }
        let known =
            self.arena.alloc(Known { field, value: Cell::new(None), next: record.known.get() });
        record.known.set(Some(known));
        for layer in layers {
            if let Some(value) = self.field_in(record, layer, field)? {
                known.value.set(Some(value));
                break;
            }
        }
        Ok(known.value.get())
    }

    fn field_in(
        &mut self,
        record: &'a Record<'a>,
        layer: Layer<'a>,
        field: Id,
    ) -> Outcome<Option<Value<'a>>> {
        if let Some(index) = layer.body.iter().rposition(|item| sets(item, field)) {
            let scope = self.scope_in_body(record, Layer { body: &layer.body[..index], ..layer });
            return self.assigned(&layer.body[index], scope).map(Some);
        }
        for lets in std::iter::successors(layer.lets, |lets| lets.outer) {
            if let Some(item) = lets.items.iter().rfind(|item| sets(item, field)) {
                return self.assigned(item, lets.scope).map(Some);
            }
        }
        for (index, class) in self.known_classes(layer.parents).into_iter().rev() {
            if self.class_has(class, field)? {
                // A parent's arguments see the fields of the parents before it.
                let earlier = Layer { parents: &layer.parents[..index], body: &[], ..layer };
                let caller = if index == 0 {
                    layer.scope
                } else {
                    self.bind(Binding::Fields(record, earlier), layer.scope)
                };
                let named = self
                    .bind(Binding::Value(self.name_id, Value::Str(record.name)), class.layer.scope);
                let scope =
                    self.bind_arguments(class.parameters, &layer.parents[index], caller, named);
                return self
                    .nested(|this| this.field_in(record, Layer { scope, ..class.layer }, field));
            }
        }
        Ok(None)
    }

    /// The scope at the end of `layer`'s body.
    fn scope_in_body(&self, record: &'a Record<'a>, layer: Layer<'a>) -> Scope<'a> {
        let defvars = layer.body.iter().filter(|item| matches!(item.kind, ItemKind::Defvar));
        defvars.fold(self.bind(Binding::Fields(record, layer), layer.scope), |scope, item| {
            self.bind(Binding::Defvar(item.name.id, Thunk::new(&item.value, scope)), scope)
        })
    }

    fn assigned(&mut self, item: &'a Item, scope: Scope<'a>) -> Outcome<Value<'a>> {
        match &item.kind {
            ItemKind::LetBits(_) => {
                fault(format!("it needs `{}`, which is set bit by bit", item.name.text))
            }
            ItemKind::Declaration(ty) => Ok(self.value(&item.value, scope)?.with_width(ty.width)),
            _ => self.value(&item.value, scope),
        }
    }
}
