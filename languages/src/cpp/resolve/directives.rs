//! Reads the using-directives in sight, and follows them.

use concord_model::{FileId, Name};
use itertools::Itertools;

use super::library::LIBRARY;
use super::openings::{Openings, function_namespace};
use super::resolver::Resolver;
use super::scope::{Frame, Path, Scope, Value};
use crate::resolve::{Decl, Symbols};

/// Up to this many open namespaces are each asked for a name. Of more, only those that may have it.
const FEW_NAMESPACES: usize = 32;

impl Resolver<'_> {
    /// `path`, and those of the namespaces that it opens for `file` which may declare `name`.
    pub fn namespaces_for(&mut self, path: &Path, name: &str, file: FileId) -> Vec<Path> {
        if let Some(few) = self.openings(file).all_opened(path, FEW_NAMESPACES) {
            return few;
        }
        let mut owners = self.or_fail(self.codebase.owners(name));
        owners.extend(LIBRARY.named(name).map(|decl| Name::from(decl.owner_name())));
        let mut paths = vec![path.clone()];
        for owner in owners.iter().unique() {
            if self.budget.has_passed() {
                break;
            }
            paths.extend(self.openings(file).opened_named(path, owner).cloned());
        }
        paths
    }

    /// The last names of the namespaces whose members `scope` sees with no qualifier.
    pub fn open_namespaces(&mut self, scope: &Scope) -> Vec<Name> {
        let openings = &*self.openings(scope.file);
        let local = scope.namespaces().flat_map(|path| openings.opened_in(path));
        let all = scope.namespaces().chain(local).chain(&openings.outside_functions);
        all.filter_map(|path| path.last().cloned()).collect()
    }

    /// `scope` within `function`, whose local `types` may hold directives.
    pub fn with_local_directives(
        &mut self,
        function: &Decl,
        types: &Symbols,
        mut scope: Scope,
    ) -> Scope {
        if types.directives().next().is_none() {
            return scope;
        }
        // They go just outside the innermost namespace, which stays the scope's own.
        let own = function_namespace(function.place());
        let mut frames = scope.frames.to_vec();
        let innermost = frames.iter().rposition(|frame| matches!(frame, Frame::Namespace(_)));
        frames.insert(innermost.unwrap_or(0), Frame::Namespace(own.clone()));
        scope.frames = frames.into();
        for directive in types.directives() {
            let opened = self.with_own_quota(|this| this.opened_by(&directive, &scope));
            self.openings(scope.file).add(own.clone(), opened);
            self.view(scope.file).gathered.remove(&own);
        }
        scope
    }

    /// What the directives in sight of `file` open. Each may rest on earlier ones, so they take
    /// effect in turn.
    pub fn openings(&mut self, file: FileId) -> &mut Openings {
        if self.view(file).openings.is_none() {
            self.view(file).openings = Some(Openings::default());
            for &opener in self.view(file).closure.clone().opening.iter().rev() {
                let Some(symbols) = self.symbols(opener) else { continue };
                for directive in symbols.directives() {
                    self.with_own_quota(|this| this.follow(&directive, file));
                }
            }
        }
        self.view(file).openings.get_or_insert_default()
    }

    /// Directives are read once for all questions, so they neither use up the first one's quota nor
    /// taint its answer.
    fn with_own_quota<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.steps), std::mem::take(&mut self.depth), self.taints);
        let outcome = self.nested(read);
        (self.steps, self.depth, self.taints) = outer;
        outcome
    }

    /// The directive is read as `file` sees it, so that no other view is needed for this one.
    fn follow(&mut self, directive: &Decl, file: FileId) {
        let scope = Scope { file, ..self.scope_around(directive) };
        let opened = self.opened_by(directive, &scope);
        if let Some(class) = directive.enclosing().filter(|parent| parent.kind.is_class()) {
            self.openings(file).in_classes.entry(class).or_default().push(opened);
        } else if self.openings(file).add(scope.namespace(), opened.clone()) {
            self.openings(file).outside_functions.push(opened);
            self.view(file).gathered = Default::default();
        }
    }

    fn opened_by(&mut self, directive: &Decl, scope: &Scope) -> Path {
        match self.evaluate_name(&directive.ty, scope) {
            Value::Namespace(path) => path,
            value => match value.ty().class() {
                Some(used_enum) => self.class(used_enum).decl.member_path().into(),
                // A namespace that only generated code declares is taken as it is written.
                None => directive.ty.split("::").map(Name::from).collect(),
            },
        }
    }
}
