//! Tells which declarations of one name declare one function.

use concord_model::{Flags, Kind, Name, Result};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::namesakes::MOST_COMPARED;
use super::patterns::Likeness;
use super::resolver::Resolver;
use super::scope::Member;
use crate::cpp::parse::{Code, Marks, Reference, TypeId};
use crate::resolve::{Decl, Overload};

/// A definition is compared by its resolved types with no more declarations than this.
const MOST_RESOLVED: usize = 30;

/// The types of a function's parameters, spelled in one way: in full, or by their last names.
fn parameter_types(function: &Decl, in_full: bool) -> Vec<Name> {
    let code = Code::of(if function.arity.most == 0 { "" } else { &function.signature });
    let spelled = |item: std::ops::Range<usize>| {
        let Some(written) = TypeId::read(&code, item.clone()) else { return code.spell(item) };
        let mut marks = Marks::read(&code, item.start..written.end);
        let suffix = match code.text(code.find(written.end..item.end, &["(", "[", "..."])) {
            "(" => "()",
            "..." => "...",
            "[" => {
                marks.pointers = marks.pointers.saturating_add(1);
                ""
            }
            _ => "",
        };
        if marks.reference == Reference::None {
            marks = marks.with_const(false);
        }
        let name = if in_full {
            code.spell(written.name)
        } else {
            code.text(code.last_term(written.name)).into()
        };
        marks.spell(&name.replace(", ", ",").replace(',', ", ")) + suffix
    };
    code.items(code.all()).map(spelled).collect()
}

fn is_const(function: &Decl) -> bool {
    function.flags.contains(Flags::CONST)
}

/// Those of `functions` that have the parameters of one of `models`. As a type may be spelled
/// in several ways, their count decides if no types agree.
pub fn like_any(mut functions: Vec<Decl>, models: &[&Decl]) -> Vec<Decl> {
    let shapes: FxHashSet<_> =
        models.iter().map(|model| (model.arity.most, is_const(model))).collect();
    functions.retain(|function| shapes.contains(&(function.arity.most, is_const(function))));
    if functions.len() > 1 {
        let wanted: FxHashSet<_> =
            models.iter().map(|model| parameter_types(model, false)).collect();
        let is_alike = |function: &&Decl| wanted.contains(&parameter_types(function, false));
        let alike = functions.iter().filter(is_alike).cloned().collect_vec();
        return if alike.is_empty() { functions } else { alike };
    }
    functions
}

impl Resolver<'_> {
    /// The functions that `decls` declare, in the order in which they are first declared.
    pub fn overloads_among(&mut self, decls: &[Decl]) -> Result<Vec<Overload>> {
        let has_overloading =
            decls.iter().all(|decl| !self.codebase.file(decl.file()).path.ends_with(".c"));
        let announced_first = decls.iter().sorted_by_key(|decl| {
            (
                !decl.qualifier.is_empty(),
                self.codebase.file(decl.file()).is_translation_unit(),
                decl.file(),
                decl.place(),
            )
        });
        let (mut overloads, mut numbers) = (Vec::<Overload>::new(), FxHashMap::default());
        // The declarations that have no definition yet, by what a definition must share with them.
        let mut awaited: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for decl in announced_first {
            let signature = Name::from(format!(
                "({}){}",
                parameter_types(decl, true).join(", "),
                if is_const(decl) { " const" } else { "" }
            ));
            // Templates may differ in their conditions alone, and methods in a `&` that is not kept.
            let is_distinct = decl.qualifier.is_empty()
                && (!decl.parameters.is_empty() || decl.kind == Kind::Method);
            let template = is_distinct.then(|| {
                (
                    decl.owner_class().map(|class| class.id()),
                    &decl.ty,
                    decl.parameters.len(),
                    decl.parameters.iter().filter(|one| one.starts_with('=')).collect_vec(),
                )
            });
            let key = has_overloading.then(|| (signature.clone(), template));
            let shape = (decl.arity.most, is_const(decl));
            let mut number = numbers.get(&key).copied();
            if number.is_none()
                && decl.is_definition()
                && (decl.kind != Kind::Method || !decl.qualifier.is_empty())
            {
                let candidates = awaited.get(&shape).map_or(&[][..], Vec::as_slice);
                number = self.answer(|this| this.declaration_of(decl, candidates, &overloads))?;
            }
            let number = number.unwrap_or_else(|| {
                overloads.push(Overload { signature, decls: Vec::new() });
                awaited
                    .entry(shape)
                    .or_default()
                    .extend((!decl.is_definition()).then_some(overloads.len() - 1));
                overloads.len() - 1
            });
            numbers.entry(key).or_insert(number);
            overloads[number].decls.push(decl.clone());
        }
        let mut counts = FxHashMap::default();
        for overload in &mut overloads {
            overload.decls.sort_by_key(|decl| !decl.is_definition());
            let count = counts
                .entry(overload.signature.clone())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            if *count > 1 {
                overload.signature += &format!(" #{count}");
            }
        }
        Ok(overloads)
    }

    /// Which of the `candidates` among `overloads` a definition belongs to, though it is spelled otherwise.
    fn declaration_of(
        &mut self,
        definition: &Decl,
        candidates: &[usize],
        overloads: &[Overload],
    ) -> Option<usize> {
        let declared = |&number: &usize| &overloads[number].decls[0];
        let open = candidates
            .iter()
            .filter(|&&number| !overloads[number].decls.iter().any(|decl| decl.is_definition()));
        let open = open.filter(|number| {
            !definition.qualifier.is_empty()
                || declared(number).parameters.len() == definition.parameters.len()
        });
        let open = open.take(MOST_COMPARED).copied().collect_vec();
        for in_full in [true, false] {
            let own = parameter_types(definition, in_full);
            if let Some(&number) =
                open.iter().find(|number| parameter_types(declared(number), in_full) == own)
            {
                return Some(number);
            }
        }
        // A qualified definition must be of some declaration.
        let is_qualified =
            !definition.qualifier.is_empty() && !definition.flags.contains(Flags::SPECIALIZATION);
        if open.len() > MOST_RESOLVED || (is_qualified && open.len() == 1) {
            return open.first().copied().filter(|_| open.len() == 1);
        }
        let least = if is_qualified { Likeness::Maybe } else { Likeness::Yes };
        let likenesses = open
            .iter()
            .rev()
            .map(|number| (self.parameter_likeness(definition, declared(number)), *number));
        likenesses
            .filter(|&(likeness, _)| likeness >= least)
            .max_by_key(|&(likeness, _)| likeness)
            .map(|(_, number)| number)
    }

    fn parameter_likeness(&mut self, a: &Decl, b: &Decl) -> Likeness {
        let [a, b] = [a, b]
            .map(|decl| self.signature(&Member { decl: decl.clone(), owner: None }, &[]).types());
        self.unify_all(&a, &b, true, &mut [])
    }
}
