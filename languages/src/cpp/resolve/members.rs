//! Looks a name up in a class and its bases.

use std::rc::Rc;

use concord_model::{Flags, Kind, Name, Symbol};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::model::{Class, ClassId, Member, Path, Ty, Want};
use super::resolver::Resolver;
use crate::resolve::Decl;

impl Resolver<'_> {
    /// What is known so far of a class.
    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id.0 as usize]
    }

    /// The one id of `decl` with these arguments, as a member of `outer`.
    pub fn intern(&mut self, decl: Decl, arguments: Vec<Ty>, outer: Option<ClassId>) -> ClassId {
        *self.class_ids.entry((decl.clone(), arguments.clone(), outer)).or_insert_with(|| {
            self.classes.push(Class { decl, arguments, outer, body: None, bases: None });
            ClassId(self.classes.len() as u32 - 1)
        })
    }

    /// The classes that `class` derives from directly.
    pub fn bases(&mut self, class: ClassId) -> Rc<[ClassId]> {
        if let Some(bases) = &self.class(class).bases {
            return bases.clone();
        }
        let (decl, scope) = self.body(class);
        // The bases' names are looked up while the class has none.
        self.classes[class.0 as usize].bases = Some(Rc::new([]));
        let mut outside = scope.clone();
        outside.frames = scope.frames[..scope.frames.len() - 1].into();
        let named = |base: &Name| self.nested(|this| this.type_named(base, &outside)).class();
        let bases = decl.bases.iter().filter_map(named);
        let bases: Rc<[ClassId]> = bases.filter(|&base| base != class).collect();
        self.classes[class.0 as usize].bases = (!self.is_spent()).then(|| bases.clone());
        bases
    }

    /// `class` and all its bases, nearest first.
    pub fn lineage(&mut self, class: ClassId) -> Vec<ClassId> {
        /// A template may derive from itself, with other arguments each time.
        const LONGEST: usize = 100;
        let (mut classes, mut seen) = (vec![class], FxHashSet::from_iter([class]));
        let mut next = 0;
        while let Some(&class) = classes.get(next).filter(|_| next < LONGEST) {
            classes.extend(self.bases(class).iter().filter(|&&base| seen.insert(base)));
            next += 1;
        }
        classes
    }

    /// What `name` means in `class`: its own members, or else those that it inherits.
    pub fn member(&mut self, class: ClassId, name: &str, want: Want) -> Vec<Member> {
        let own = self.own_member(class, name, want);
        if !own.is_empty() {
            return own;
        }
        let lineage = self.lineage(class);
        let mut inherited =
            lineage[1..].iter().map(|&base| (base, self.own_member(base, name, want)));
        let Some((base, members)) = inherited.find(|(_, members)| !members.is_empty()) else {
            return Vec::new();
        };
        // Where two paths lead to it, one may pass through a class that hides it.
        let hiding =
            lineage.iter().skip_while(|&&other| other != base).skip(1).find_map(|&other| {
                let members = self.own_member(other, name, want);
                (!members.is_empty() && self.lineage(other).contains(&base)).then_some(members)
            });
        hiding.unwrap_or(members)
    }

    fn own_member(&mut self, class: ClassId, name: &str, want: Want) -> Vec<Member> {
        let (body, _) = self.body(class);
        if name == body.name && !body.flags.contains(Flags::NAMES_CLASS) && body.kind != Kind::Enum
        {
            return vec![Member { decl: self.class(class).decl.clone(), owner: Some(class) }];
        }
        let mut decls = self.namesakes.within(&body.home, Some(body.index), name);
        if decls.is_empty() && body.flags.contains(Flags::HAS_INCLUDES) {
            let path: Path = body.member_path().into();
            decls.extend(self.declared(&path, name, true).iter().cloned());
            if decls.is_empty() && !self.sees(&body) {
                decls.extend(self.declared(&path, name, false).iter().cloned());
            }
        }
        if decls.is_empty()
            && let Some(enums) = self.openings().in_classes.get(&body).cloned()
        {
            for path in enums {
                decls.extend(self.declared(&path, name, true).iter().cloned());
            }
        }
        // `using Base::Base` inherits constructors, and declares no name.
        decls.retain(|decl| decl.kind != Kind::Using || !inherits_constructors(&decl.ty));
        self.members(decls, Some(class), want)
    }

    /// The fields that a structured binding takes, in order.
    pub fn fields(&mut self, class: ClassId) -> Vec<Member> {
        let mut each = self.lineage(class).into_iter().map(|class| {
            let (body, _) = self.body(class);
            let is_field = |symbol: &Symbol| {
                symbol.kind == Kind::Field
                    && symbol.parent == Some(body.index)
                    && symbol.is_definition()
            };
            let fields = body.home.matching(is_field);
            fields.map(|decl| Member { decl, owner: Some(class) }).collect_vec()
        });
        each.find(|fields| !fields.is_empty()).unwrap_or_default()
    }
}

fn inherits_constructors(using: &Name) -> bool {
    let last_name = crate::cpp::parse::last_name;
    using.rsplit_once("::").is_some_and(|(class, name)| last_name(class) == name.trim())
}
