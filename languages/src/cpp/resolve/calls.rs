//! Which function a call means, and what it gives.

use concord_model::{Flags, Kind};
use itertools::Itertools;

use super::call::Call;
use super::choice::{Candidate, Choice};
use super::context::Context;
use super::library::{LIBRARY, LIBRARY_FILE};
use super::namesakes::MOST_COMPARED;
use super::patterns::Likeness;
use super::resolver::Resolver;
use super::scope::{Callee, Member, Scope, Value, Want};
use super::scopes::befriending;
use super::ty::{Base, ClassId, Doubt, Ty};
use super::view::Sight;

/// Where a call could not be settled, the results of so many overloads are compared.
const RESULTS_COMPARED: usize = 6;

impl Resolver<'_> {
    /// The types of the values in the brackets at `open`. `None` if a pack hides their number.
    pub fn arguments(&mut self, context: &Context, open: usize) -> Option<Vec<Ty>> {
        let code = context.code;
        let mut types = Vec::new();
        for argument in code.items_inside(open) {
            let ty = self.expression(context, argument.clone());
            if code.text(argument.end - 1) == "..." && !matches!(ty.base, Base::Pack(_)) {
                return None;
            }
            types.push(ty);
        }
        Some(self.unpacked(types))
    }

    /// The functions that `callee` may be, with the arguments that open at `open`. A lone one is not
    /// compared with the arguments, unless it is a template whose result is wanted.
    pub fn overloads_at(
        &mut self,
        context: &Context,
        callee: &Callee,
        open: usize,
        for_result: bool,
    ) -> Choice {
        let code = context.code;
        let mut members = callee.members.to_vec();
        if let Some(name) = callee
            .open_name
            .as_ref()
            .filter(|name| members.is_empty() || self.is_in_many_scopes(name))
        {
            let types = code
                .items_inside(open)
                .map(|argument| self.expression(context, argument))
                .collect_vec();
            members = self.with_associated(members, name, &types, context.scope);
        }
        // A specialisation is no candidate of its own.
        let is_specialised = |member: &&Member| member.decl.flags.contains(Flags::SPECIALIZATION);
        let mut functions =
            members.iter().filter(|member| member.decl.kind.is_function()).collect_vec();
        let mut specialised = Vec::new();
        if !functions.iter().all(is_specialised) {
            specialised.extend(functions.iter().copied().filter(is_specialised));
            functions.retain(|member| !is_specialised(member));
        }
        // What a file declares after a body is not in sight of it, unless it is in a class.
        let is_later = |one: &&Member| {
            one.owner.is_none()
                && one.decl.file() == context.scope.file
                && one.decl.line > code.line(open)
        };
        if context.locals.is_some_and(|locals| locals.owner.parameters.is_empty())
            && !functions.iter().all(is_later)
        {
            functions.retain(|one| !is_later(one));
        }
        let count = code.items_inside(open).count();
        let has_pack = code.text(code.partner(open) - 1) == "...";
        if !has_pack && functions.iter().any(|member| member.decl.arity.takes(count)) {
            functions.retain(|member| member.decl.arity.takes(count));
        }
        let needs_types = functions.len() + specialised.len() > 1
            || (for_result && functions.iter().any(|one| !one.decl.parameters.is_empty()));
        let written = callee.written.as_deref();
        match needs_types.then(|| self.arguments(context, open)).flatten() {
            Some(types) => {
                let mut choice = self.choose(
                    &functions,
                    &Call { object: callee.object, written, ..Call::of(&types) },
                );
                if let ([only], None) = (&mut choice.candidates[..], written) {
                    self.take_specialisation(only, &specialised);
                }
                choice
            }
            None => {
                let untried = |member: &&Member| {
                    let mut candidate = Candidate::untried(member);
                    candidate.arguments =
                        self.by_parameter(&member.decl, written.unwrap_or_default());
                    candidate
                };
                Choice { candidates: functions.iter().map(untried).collect(), is_guess: false }
            }
        }
    }

    /// Puts in the place of an instance the one of `specialised` that has its parameters.
    fn take_specialisation(&mut self, instance: &mut Candidate, specialised: &[&Member]) {
        let Some(template) = instance.member.as_ref().filter(|one| !one.decl.parameters.is_empty())
        else {
            return;
        };
        let wanted = self.signature(template, &instance.arguments).types();
        for &other in specialised.iter().take(MOST_COMPARED) {
            let types = self.signature(other, &[]).types();
            if !wanted.is_empty() && self.unify_all(&wanted, &types, true, &mut []) == Likeness::Yes
            {
                *instance = Candidate::untried(other);
                return;
            }
        }
    }

    /// Whether functions called `name` are in several namespaces, so that the arguments could add one.
    fn is_in_many_scopes(&mut self, name: &str) -> bool {
        let namesakes = self.or_fail(self.codebase.namesakes(name));
        let functions = namesakes.iter().filter(|(_, holder)| holder.kind == Kind::Function);
        !functions.map(|(owner, _)| owner).all_equal() || LIBRARY.named(name).next().is_some()
    }

    /// `found`, with the functions called `name` in the namespaces of the arguments' `types`.
    pub fn with_associated(
        &mut self,
        mut found: Vec<Member>,
        name: &str,
        types: &[Ty],
        scope: &Scope,
    ) -> Vec<Member> {
        let classes = self.associated_classes(types);
        let paths =
            classes.iter().map(|&class| self.body(class).scope.namespace()).unique().collect_vec();
        // A template's code sees what its instances' users do.
        let is_instance = scope.file != self.reader.id;
        self.taints += u64::from(is_instance && !paths.is_empty());
        for path in paths {
            let near = self.declared(&path, name, Sight::of(self.reader.id));
            found.extend(self.members(&near, None, Want::Anything).iter().cloned());
        }
        let mut found = found
            .into_iter()
            .filter(|member| member.decl.kind.is_function())
            .unique()
            .collect_vec();
        // A friend is found through its class, whose template arguments it shares.
        found.retain_mut(|member| {
            let Some(befriending) = befriending(&member.decl) else { return true };
            member.owner =
                classes.iter().copied().find(|&class| self.body(class).decl == befriending);
            member.owner.is_some() || types.iter().any(|ty| !ty.is_known())
        });
        found
    }

    /// The classes of `types`, with their bases, template arguments and enclosing classes.
    fn associated_classes(&mut self, types: &[Ty]) -> Vec<ClassId> {
        let mut classes = Vec::new();
        for class in types.iter().filter_map(|ty| ty.class()) {
            classes.extend(self.lineage(class).ids());
            classes.extend(self.class(class).arguments.iter().filter_map(|ty| ty.class()));
            classes.extend(self.class(class).outer);
        }
        classes.into_iter().unique().collect()
    }

    /// The result of calling `callee` with the arguments that open at `open`.
    pub fn call(&mut self, context: &Context, callee: Value, open: usize) -> Ty {
        if let Some(known) = context.notes().and_then(|notes| notes.results.get(&open).copied()) {
            return known;
        }
        let cuts = self.cuts;
        let result = match callee {
            Value::Type(ty) => self.with_deduced_arguments(context, ty, open),
            Value::Object(ty @ Ty { base: Base::Function(result), .. }) => {
                self.list(result)[0].resting_on(ty)
            }
            Value::Object(ty) if ty.object_class().is_some() => {
                let operands =
                    [vec![ty], self.arguments(context, open).unwrap_or_default()].concat();
                self.operate(context, Some(open), "()", &operands)
            }
            Value::Object(_) | Value::Namespace(_) => Ty::default(),
            Value::Functions(callee) => {
                let choice = self.overloads_at(context, &callee, open, true);
                let result = self.result_of(&choice);
                let guess = if result.is_vague() {
                    self.guessed_result(context, &callee, open).known()
                } else {
                    None
                };
                let result = guess.unwrap_or(result);
                callee.object.map_or(result, |object| result.resting_on(object))
            }
        };
        if let Some(mut notes) = context.notes().filter(|_| self.cuts == cuts) {
            notes.results.insert(open, result);
        }
        result
    }

    /// What the chosen function gives. Of several that disagree, the likeliest is a guess.
    pub fn result_of(&mut self, choice: &Choice) -> Ty {
        let declared =
            choice.candidates.iter().filter_map(|one| Some((one.member.as_ref()?, &one.arguments)));
        let results = declared
            .take(RESULTS_COMPARED)
            .map(|(member, arguments)| self.declared_type(member, arguments));
        let results = results.filter(|ty| ty.is_known() && ty.base != Base::Invalid).collect_vec();
        let Some(&first) = results.first() else { return Ty::default() };
        let agree = results.iter().map(|ty| ty.base).all_equal();
        if first.is_guess() || !agree || (choice.is_guess && choice.candidates.len() > 1) {
            first.doubted(Doubt::Guess)
        } else {
            first.plain()
        }
    }

    /// A rule of thumb for a template whose result is too deep to follow.
    fn guessed_result(&mut self, context: &Context, callee: &Callee, open: usize) -> Ty {
        let Some(argument) = context.code.items_inside(open).next() else {
            return Ty::default();
        };
        if callee.members.iter().all(|member| member.decl.parameters.is_empty()) {
            return Ty::default();
        }
        let argument = self.expression(context, argument);
        let target = callee.written.iter().flatten().next().filter(|ty| ty.class().is_some());
        match target {
            // `as<T>(x)` most likely converts to `T`.
            Some(&target) if argument.object_class().is_some() || target.is_pointer() => {
                target.lvalue()
            }
            Some(&target) => target.address(),
            // One that takes a range most likely adapts it.
            None if self.method_result(argument, "begin").is_some() => argument,
            None => Ty::default(),
        }
        .doubted(Doubt::Guess)
    }

    /// What the method `name` gives with no arguments, if the class has one.
    pub fn method_result(&mut self, object: Ty, name: &str) -> Option<Ty> {
        let members = self.member(object.object_class()?, name, Want::Anything);
        let takes_none =
            |member: &&Member| member.decl.kind.is_function() && member.decl.arity.takes(0);
        let methods = members.iter().filter(takes_none).collect_vec();
        let choice = self.choose(&methods, &Call { object: Some(object), ..Call::of(&[]) });
        (!methods.is_empty()).then(|| self.result_of(&choice).resting_on(object))
    }

    /// The type of `x` in `for (auto &x : range)`.
    pub fn element_of(&mut self, context: &Context, range: Ty) -> Ty {
        if range.is_pointer() {
            return range.pointee();
        }
        let iterator = self.method_result(range, "begin").unwrap_or_else(|| {
            let mut free = self.with_associated(Vec::new(), "begin", &[range], context.scope);
            free.retain(|member| member.decl.file() != LIBRARY_FILE);
            let choice = self.choose(&free.iter().collect_vec(), &Call::of(&[range]));
            self.result_of(&choice)
        });
        self.pointee(iterator).known().unwrap_or_else(|| self.held_by(range))
    }

    /// The type of `*x`.
    pub fn pointee(&mut self, ty: Ty) -> Ty {
        match ty.base {
            _ if ty.is_pointer() => ty.pointee(),
            Base::Function(_) => ty,
            _ => self.method_result(ty, "operator*").map_or_else(Ty::default, |pointee| {
                if pointee.is_vague() && !pointee.is_pointer() { self.held_by(ty) } else { pointee }
            }),
        }
    }

    /// A guess at what an iterator or a container holds, where its own declarations are too deep to
    /// follow: what its first argument yields, if that is an iterator too, or else that argument.
    pub fn held_by(&mut self, holder: Ty) -> Ty {
        let arguments = holder.class().map(|class| &self.class(class).arguments);
        let first = arguments.and_then(|all| all.first().copied()).unwrap_or_default();
        let is_iterator = self.method_result(first, "operator++").is_some();
        let held = if is_iterator { self.nested(|this| this.pointee(first)) } else { first };
        held.lvalue().doubted(Doubt::Guess)
    }

    /// The type of the name numbered `position` in `auto [a, b] = whole`.
    pub fn part_of(&mut self, whole: Ty, position: usize) -> Ty {
        let Some(class) = whole.object_class() else { return whole.pointee() };
        let part = match self.fields(class).get(position) {
            Some(field) => self.declared_type(field, &[]),
            None => {
                let part = self.class(class).arguments.get(position).copied().unwrap_or_default();
                if self.is_own_class(whole) { part.doubted(Doubt::Guess) } else { part }
            }
        };
        part.within(whole)
    }
}
