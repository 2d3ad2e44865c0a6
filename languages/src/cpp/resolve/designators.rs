//! The type that a list in braces initialises, which its designators select from.

use super::context::Context;
use super::library::LIBRARY_FILE;
use super::postfix::{chain_start, operand_start};
use super::resolver::Resolver;
use super::scope::{Member, Value, Want};
use super::ty::Ty;

impl Resolver<'_> {
    /// The type of which `.name` at `dot` names a member. It may follow `[index]`.
    pub fn designated(&mut self, context: &Context, dot: usize) -> Ty {
        let code = context.code;
        let Some(open) = code.enclosing(dot).filter(|&open| code.text(open) == "{") else {
            return Ty::default();
        };
        let ty = self.initialised(context, open);
        // An array of structs may leave out the inner braces.
        if ty.is_pointer() { ty.pointee() } else { ty }
    }

    /// The type of the list that opens at `open`.
    fn initialised(&mut self, context: &Context, open: usize) -> Ty {
        if let Some(known) = context.notes().and_then(|notes| notes.results.get(&open).copied()) {
            return known;
        }
        let ty = self.nested(|this| this.target(context, open));
        if let Some(mut notes) = context.notes().filter(|_| ty.is_known()) {
            notes.results.insert(open, ty);
        }
        ty
    }

    fn target(&mut self, context: &Context, open: usize) -> Ty {
        let code = context.code;
        let mut end = open - usize::from(code.text_before(open) == "=");
        match code.text_before(end) {
            "return" => {
                let function =
                    context.locals.map(|locals| Member { decl: locals.owner.clone(), owner: None });
                return function
                    .map(|function| self.declared_type(&function, &[]))
                    .unwrap_or_default();
            }
            "," | "{" | "(" => return self.item_target(context, open),
            ")" if end == open => return self.type_of(context, code.inside(code.partner(end - 1))),
            _ => {}
        }
        // The brackets are a declarator's or a designator's, and either way the element is wanted.
        while code.text_before(end) == "]" {
            end = code.partner(end - 1).min(end - 1);
        }
        match operand_start(code, end) {
            Some(name) => self.chain(context, chain_start(code, name)..end, Want::Anything).0.ty(),
            None => self.item_target(context, open),
        }
    }

    /// The type that the list at `open` has by its position in another list, or among arguments.
    fn item_target(&mut self, context: &Context, open: usize) -> Ty {
        let code = context.code;
        let Some(outer) = code.enclosing(open) else { return Ty::default() };
        let position = || code.items_inside(outer).take_while(|item| item.end <= open).count();
        if code.text(outer) == "{" {
            let whole = self.initialised(context, outer);
            let is_array = |class| {
                self.class(class).decl.file() == LIBRARY_FILE
                    && self.class(class).decl.name != "pair"
            };
            return match whole.object_class() {
                Some(class) if !is_array(class) => self.part_of(whole, position()),
                _ => self.element_of(context, whole),
            };
        }
        let Some(name) = operand_start(code, outer) else { return Ty::default() };
        let functions = match self.chain(context, chain_start(code, name)..outer, Want::Anything).0
        {
            Value::Functions(callee) => callee.members,
            made => {
                made.ty().object_class().map(|class| self.constructors(class)).unwrap_or_default()
            }
        };
        let (count, position) = (code.items_inside(outer).count(), position());
        let fitting = functions
            .iter()
            .filter(|one| one.decl.kind.is_function() && one.decl.arity.takes(count));
        let mut types =
            fitting.filter_map(|one| Some(self.signature(one, &[]).parameters.get(position)?.ty));
        types.find(|ty| ty.object_class().is_some()).unwrap_or_default()
    }
}
