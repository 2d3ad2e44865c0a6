//! Looks a name up in a class and its bases.

use concord_model::{Flags, Kind, Name, Symbol};
use itertools::Itertools;

use super::resolver::Resolver;
use super::scope::{Member, Members, Path, Want};
use super::ty::ClassId;
use super::view::Sight;
use crate::cpp::parse::last_name;

impl Resolver<'_> {
    /// What `name` means in `class`: its own members, or else those that it inherits.
    pub fn member(&mut self, class: ClassId, name: &str, want: Want) -> Members {
        if self.class(class).is_pattern {
            return Members::default();
        }
        self.remembered(
            |memos| &mut memos.members,
            (class, name.into(), want),
            |this| {
                let own = this.own_member(class, name, want);
                if own.is_empty() { this.inherited(class, name, want) } else { own }
            },
        )
    }

    fn inherited(&mut self, class: ClassId, name: &str, want: Want) -> Members {
        let lineage = self.lineage(class);
        let mut inherited =
            lineage.ids().skip(1).map(|base| (base, self.own_member(base, name, want)));
        let Some((base, members)) = inherited.find(|(_, members)| !members.is_empty()) else {
            return Members::default();
        };
        // Where two paths lead to it, one may pass through a class that hides it.
        let hiding = lineage.ids().skip_while(|&other| other != base).skip(1).find_map(|other| {
            let members = self.own_member(other, name, want);
            (!members.is_empty() && self.lineage(other).ids().contains(&base)).then_some(members)
        });
        hiding.unwrap_or(members)
    }

    fn own_member(&mut self, class: ClassId, name: &str, want: Want) -> Members {
        let body = self.body(class).decl;
        if name == body.name && !body.flags.contains(Flags::NAMES_CLASS) && body.kind != Kind::Enum
        {
            return [Member { decl: self.class(class).decl.clone(), owner: Some(class) }].into();
        }
        let mut decls = self.namesakes.within(&body.home, Some(body.index), name);
        if decls.is_empty() && body.flags.contains(Flags::HAS_INCLUDES) {
            let path: Path = body.member_path().into();
            decls.extend(self.declared(&path, name, Sight::of(body.file())).iter().cloned());
        }
        if decls.is_empty() && body.home.directives().next().is_some() {
            let enums = self.openings(body.file()).in_classes.get(&body).cloned();
            for path in enums.unwrap_or_default() {
                decls.extend(self.declared(&path, name, Sight::of(body.file())).iter().cloned());
            }
        }
        decls.retain(|decl| !inherits_constructors(decl));
        self.members(&decls, Some(class), want)
    }

    /// Those that the body of `class` declares, and that are `wanted`.
    fn own_members(&mut self, class: ClassId, wanted: impl Fn(&Symbol) -> bool) -> Vec<Member> {
        let body = self.body(class).decl;
        let members = body.children().filter(|decl| wanted(decl));
        members.map(|decl| Member { decl, owner: Some(class) }).collect()
    }

    /// The constructors that `class` declares or inherits.
    pub fn constructors(&mut self, class: ClassId) -> Members {
        self.remembered(
            |memos| &mut memos.constructors,
            class,
            |this| {
                let name = this.class(class).decl.name.clone();
                let mut all = this.own_members(class, |symbol| {
                    symbol.kind == Kind::Method && symbol.name == name
                });
                for using in this.own_members(class, inherits_constructors) {
                    let (base, _) = using.decl.ty.rsplit_once("::").unwrap_or_default();
                    let scope = this.scope_of(&using);
                    if let Some(base) = this.type_named(base, &scope).class() {
                        all.extend(this.constructors(base).iter().cloned());
                    }
                }
                all.into()
            },
        )
    }

    /// The `operator bool` and the like that `class` has or inherits.
    pub fn conversion_functions(&mut self, class: ClassId) -> Members {
        let converts = |symbol: &Symbol| {
            let target = symbol.name.strip_prefix("operator ");
            symbol.kind == Kind::Method
                && target.is_some_and(|to| {
                    !matches!(to.trim_end_matches("[]"), "new" | "delete" | "co_await")
                })
        };
        self.remembered(
            |memos| &mut memos.conversion_functions,
            class,
            |this| {
                this.lineage(class)
                    .ids()
                    .flat_map(|class| this.own_members(class, converts))
                    .collect()
            },
        )
    }

    /// The fields that a structured binding or a list in braces takes, in order.
    pub fn fields(&mut self, class: ClassId) -> Vec<Member> {
        let is_field =
            |symbol: &Symbol| symbol.kind == Kind::Field && !symbol.flags.contains(Flags::STATIC);
        let lineage = self.lineage(class);
        let mut each = lineage.ids().map(|class| self.own_members(class, is_field));
        each.find(|fields| !fields.is_empty()).unwrap_or_default()
    }
}

/// Whether it is a `using Base::Base`, which declares no name.
fn inherits_constructors(symbol: &Symbol) -> bool {
    let using: Option<&Name> = Some(&symbol.ty).filter(|_| symbol.kind == Kind::Using);
    let parts = using.and_then(|using| using.rsplit_once("::"));
    parts.is_some_and(|(class, name)| last_name(class) == name.trim())
}
