//! Finds which classes and `let`s have a say in a record's field, and evaluates only those.

use itertools::Itertools;

use super::arena::ENTRY_BYTES;
use super::evaluator::Evaluator;
use super::fault::{Outcome, fault, quoted};
use super::values::{Assignment, Binding, Bit, Class, Layer, Passing, Record, Scope, Value};
use crate::tablegen::parse::tree::{Base, Expr, Id, Ident, Item, ItemKind, Type};

/// The search for what makes one field of one record.
struct Search<'a> {
    record: &'a Record<'a>,
    field: Id,
    /// The one with the last word is first.
    found: Vec<Assignment<'a>>,
}

impl Search<'_> {
    /// Whether an assignment replaces the whole value, so that earlier ones do not count.
    fn is_done(&self) -> bool {
        let earliest = self.found.last().map(|assignment| &assignment.item.kind);
        matches!(earliest, Some(ItemKind::Declaration(_) | ItemKind::Let))
    }
}

fn sets(item: &Item, field: Id) -> bool {
    item.name.id == field && !matches!(item.kind, ItemKind::Defvar)
}

impl<'a> Evaluator<'a> {
    /// The item that first gives `layer` this field. It is a `let` if a parent is missing.
    pub fn declaration(&mut self, layer: &Layer<'a>, field: Id) -> Outcome<Option<&'a Item>> {
        self.arena.work(layer.parents.len())?;
        for parent in layer.parents {
            if let Some(&class) = self.classes.get(&parent.name.id)
                && let Some(item) = self.declaration_in_class(class, field)?
            {
                return Ok(Some(item));
            }
        }
        self.arena.scan(layer.body.len())?;
        Ok(layer.body.iter().find(|item| sets(item, field)))
    }

    fn declaration_in_class(&mut self, class: &Class<'a>, field: Id) -> Outcome<Option<&'a Item>> {
        if let Some(&known) = self.declarations.get(&(class.name.id, field)) {
            return Ok(known);
        }
        let item = self.nested(|this| this.declaration(&class.layer, field))?;
        self.arena.hold(ENTRY_BYTES)?;
        self.declarations.insert((class.name.id, field), item);
        Ok(item)
    }

    /// The value of a field that `record` must have.
    pub fn field(&mut self, record: &'a Record<'a>, name: &Ident) -> Outcome<Value<'a>> {
        match self.optional_field(record, name.id)? {
            Some(value) => Ok(value),
            None => fault(format!("{} has no field {}", quoted(record.name), quoted(&name.text))),
        }
    }

    /// A field as its own record reads it, where bits that are unset stand for themselves.
    pub fn own_field(
        &mut self,
        record: &'a Record<'a>,
        declaration: &'a Item,
    ) -> Outcome<Value<'a>> {
        let name = &declaration.name;
        let ty = declaration.declared_type().map(|&ty| self.unaliased(ty));
        let value = match ty {
            // Some of its bits are set from others, which are filled in when it is done.
            Some(ty @ Type { lists: 0, base: Base::Bits(_) })
                if self.fields.get(&(record, name.id)) == Some(&None) =>
            {
                self.converted_for_field(Value::Unset, ty)?
            }
            _ => self.field(record, name)?,
        };
        match (value, ty) {
            (Value::Bits(bits), _) => self.referring_to(&name.text, bits),
            (Value::Unset, Some(Type { lists: 0, base: Base::Bit })) => {
                self.bits([Bit::Field(&name.text)].into_iter())
            }
            _ => Ok(value),
        }
    }

    /// The value of `field`, if `record` has it.
    pub fn optional_field(
        &mut self,
        record: &'a Record<'a>,
        field: Id,
    ) -> Outcome<Option<Value<'a>>> {
        match self.fields.get(&(record, field)) {
            Some(&Some(value)) => return Ok(Some(value)),
            Some(None) => {
                return fault(format!("a field of {} depends on itself", quoted(record.name)));
            }
            None => {}
        }
        let mut declaration = None;
        for layer in record.layers() {
            self.arena.work(1)?;
            declaration = declaration.or(self.declaration(&layer, field)?);
        }
        let Some(declaration) = declaration else { return Ok(None) };
        self.arena.hold(ENTRY_BYTES)?;
        self.fields.insert((record, field), None);
        let outcome = self.at(record.moment, |this| this.final_value(record, declaration));
        match outcome {
            Ok(value) => self.fields.insert((record, field), Some(value)),
            Err(_) => self.fields.remove(&(record, field)),
        };
        outcome.map(Some)
    }

    /// What has a say in `field`. The one with the last word is first.
    pub fn assignments(
        &mut self,
        record: &'a Record<'a>,
        field: Id,
    ) -> Outcome<Vec<Assignment<'a>>> {
        let mut search = Search { record, field, found: Vec::new() };
        for layer in record.layers().collect_vec().into_iter().rev() {
            self.search(layer, &mut search)?;
        }
        Ok(search.found)
    }

    fn final_value(&mut self, record: &'a Record<'a>, declaration: &Item) -> Outcome<Value<'a>> {
        let mut value = Value::Unset;
        for assignment in self.assignments(record, declaration.name.id)?.iter().rev() {
            value = self.assigned(value, assignment)?;
            if let Some(&ty) = declaration.declared_type() {
                value = self.converted_for_field(value, ty)?;
            }
        }
        match value {
            Value::Bits(bits) => self.with_own_bits(&declaration.name.text, bits),
            _ => Ok(value),
        }
    }

    /// A field of `bits<n>` is never unset as a whole. Each of its bits is.
    fn converted_for_field(&mut self, value: Value<'a>, ty: Type) -> Outcome<Value<'a>> {
        match (value, self.unaliased(ty)) {
            (Value::Unset, Type { lists: 0, base: Base::Bits(width) }) => {
                self.bits(std::iter::repeat_n(Bit::Unset, width))
            }
            // Only the bits of an inherited argument reach a field, and not its sign.
            (Value::Bits(bits), Type { lists: 0, base: Base::Bits(width) })
                if bits.each.len() == width =>
            {
                self.bits(bits.each.iter().copied())
            }
            _ => self.converted(value, ty),
        }
    }

    /// Adds the assignments of `layer`, from its last to its first, until the search is done.
    fn search(&mut self, layer: Layer<'a>, search: &mut Search<'a>) -> Outcome<()> {
        self.arena.scan(layer.body.len())?;
        for (index, item) in layer.body.iter().enumerate().rev() {
            if sets(item, search.field) && !search.is_done() {
                let before = Layer { body: &layer.body[..index], ..layer };
                let scope = self.scope_in_body(search.record, before)?;
                search.found.push(Assignment { item, file: layer.file, scope });
            }
        }
        for lets in std::iter::successors(layer.lets, |lets| lets.outer) {
            self.arena.work(lets.items.len())?;
            for item in lets.items.iter().rev() {
                if sets(item, search.field) && !search.is_done() {
                    self.arena.hold(size_of::<Assignment>())?;
                    search.found.push(Assignment { item, file: lets.file, scope: lets.scope });
                }
            }
        }
        if search.is_done() { Ok(()) } else { self.search_parents(layer, search) }
    }

    /// The last parent that has the field overrides the others.
    fn search_parents(&mut self, layer: Layer<'a>, search: &mut Search<'a>) -> Outcome<()> {
        self.arena.work(layer.parents.len())?;
        for (index, parent) in layer.parents.iter().enumerate().rev() {
            let Some(&class) = self.classes.get(&parent.name.id) else { continue };
            if self.declaration_in_class(class, search.field)?.is_none() {
                continue;
            }
            let key = (class.name.id, search.field);
            if let Some(&constant) = self.constants.get(&key) {
                search.found.push(constant);
                break;
            }
            // A parent's arguments see the fields of the parents before it.
            let earlier = Layer { parents: &layer.parents[..index], body: &[], ..layer };
            let caller =
                if index == 0 { layer.scope } else { self.scope_in_body(search.record, earlier)? };
            let (name, parameters) = (search.record.name, class.parameters);
            let arguments = self.arguments(parameters, parent, caller, Passing::Converted)?;
            let scope = self.template_scope(name, parameters, arguments, class.layer.scope)?;
            let later = search.found.len();
            self.nested(|this| this.search(Layer { scope, ..class.layer }, search))?;
            // Every record is asked for its namespace, and this spares most of them the search.
            if let [Assignment { item, file, .. }] = search.found[later..]
                && matches!(item.value, Expr::Str(_) | Expr::Int(_))
                && search.is_done()
            {
                self.arena.hold(ENTRY_BYTES)?;
                self.constants.insert(key, Assignment { item, file, scope: None });
            }
            break;
        }
        Ok(())
    }

    /// The scope at the end of `layer`'s body.
    fn scope_in_body(&self, record: &'a Record<'a>, layer: Layer<'a>) -> Outcome<Scope<'a>> {
        self.arena.scan(layer.body.len())?;
        let fields = self.bind(Binding::Fields(record, self.arena.put(layer)?), layer.scope)?;
        let mut defvars = layer.body.iter().filter(|item| matches!(item.kind, ItemKind::Defvar));
        defvars.try_fold(fields, |scope, variable| self.bind_defvar(variable, scope))
    }

    /// What `assignment` makes of a field whose value was `old`.
    fn assigned(&mut self, old: Value<'a>, assignment: &Assignment<'a>) -> Outcome<Value<'a>> {
        let &Assignment { item, scope, .. } = assignment;
        let new = self.value(&item.value, scope)?;
        let both = match &item.kind {
            ItemKind::LetBits(indexes) => {
                let indexes = self.value(indexes, scope)?.list()?;
                return self.with_bits(old, indexes, new);
            }
            ItemKind::LetAppend => [old, new],
            ItemKind::LetPrepend => [new, old],
            _ => return Ok(new),
        };
        match old {
            Value::Unset => Ok(new),
            Value::List(_) => self.concatenated_lists(&both),
            Value::Str(_) | Value::Code(_) => self.concatenated_strings(&both),
            Value::Dag(_) => self.concatenated_dags(&both),
            _ => old.mismatch("a list, a string or a dag"),
        }
    }
}
