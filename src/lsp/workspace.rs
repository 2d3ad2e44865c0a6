//! The folder that an editor has open, and the index or the server that answers about it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use concord_engine::{Budget, Draft, Engine, Error};
use concord_questions::editor::{Answer, Ask, Question};
use itertools::Itertools;

use super::client::{Client, log, warn};
use super::keeper::{self, Keeper};
use super::text::Text;
use crate::latest::Latest;
use crate::remote::Remote;

/// How often a request looks for the first index.
const POLL: Duration = Duration::from_millis(20);

/// The texts that the editor has open.
pub type Documents = HashMap<PathBuf, Arc<Text>>;

/// What answers.
pub enum Source {
    /// With its keeper, if it is Concord's own index of the workspace.
    Index(Latest, Option<Keeper>),
    Server(Remote),
}

/// A tree, and the folder that is a copy of it.
pub struct Mapping {
    pub tree: String,
    pub root: PathBuf,
}

impl Mapping {
    /// The path of `file` in the tree. `None` if it is outside.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let within = |root: &Path, file: &Path| {
            Some(file.strip_prefix(root).ok()?.iter().map(|step| step.to_string_lossy()).join("/"))
        };
        within(&self.root, file)
            .or_else(|| within(&self.root.canonicalize().ok()?, &file.canonicalize().ok()?))
    }
}

/// An index, with the editor's texts in the place of its own.
struct Drafted {
    base: Arc<Engine>,
    /// By their paths. A text that is as it was indexed has no draft.
    texts: HashMap<String, (Arc<Text>, Option<Arc<Draft>>)>,
    engine: Arc<Engine>,
}

/// What all requests share.
pub struct Workspace {
    /// The index or the server that the user named, and the tree there.
    given: Option<Arc<Source>>,
    wanted_tree: Option<String>,
    folder: PathBuf,
    client: Client,
    /// The lock is held while they are chosen.
    chosen: OnceLock<(Arc<Source>, Mapping)>,
    choosing: Mutex<()>,
    drafted: Mutex<Option<Arc<Drafted>>>,
}

/// What one request asks.
pub struct Answerer<'a> {
    pub mapping: &'a Mapping,
    source: &'a Source,
    drafted: Option<Arc<Drafted>>,
}

impl Answerer<'_> {
    /// The answer to a question about the workspace's tree.
    pub fn ask(&self, ask: Ask, budget: &Budget) -> Result<Answer> {
        let question = Question { tree: self.mapping.tree.clone(), ask };
        match &self.drafted {
            Some(drafted) => Ok(question.answer(&drafted.engine, budget)?),
            None => self.source.ask(question, budget),
        }
    }

    /// Whether it has `path` just as the editor does.
    pub fn has_open_text(&self, path: &str) -> bool {
        self.drafted.as_ref().is_some_and(|drafted| drafted.texts.contains_key(path))
    }
}

impl Source {
    fn ask(&self, question: Question, budget: &Budget) -> Result<Answer> {
        match self {
            Self::Index(index, _) => Ok(question.answer(&*index.engine()?, budget)?),
            Self::Server(server) => server.ask(&concord_questions::Question::Editor(question)),
        }
    }
}

impl Workspace {
    /// With no `source`, the folder gets an index of its own.
    pub fn new(
        source: Option<Source>,
        tree: Option<String>,
        folder: PathBuf,
        client: Client,
    ) -> Self {
        let (chosen, choosing, drafted) = Default::default();
        Self {
            given: source.map(Arc::new),
            wanted_tree: tree,
            folder,
            client,
            chosen,
            choosing,
            drafted,
        }
    }

    /// Says that a file has changed on the disk.
    pub fn refresh(&self) {
        if let Some(Source::Index(_, Some(keeper))) = self.chosen.get().map(|(source, _)| &**source)
        {
            keeper.refresh();
        }
    }

    /// What answers a request that came while the editor had `documents`. It waits for a first index.
    pub fn answerer(&self, documents: &Documents, budget: &Budget) -> Result<Answerer<'_>> {
        let (source, mapping) = self.choose()?;
        let engine = match &**source {
            Source::Index(index, Some(keeper)) => Some(once_indexed(index, keeper, budget)?),
            Source::Index(index, None) => Some(index.engine()?),
            Source::Server(_) => None,
        };
        let drafted = engine.map(|engine| self.drafted(engine, mapping, documents)).transpose()?;
        Ok(Answerer { mapping, source, drafted })
    }

    /// The given source if it has a tree for the folder, and else an index of the folder's own.
    pub fn choose(&self) -> Result<&(Arc<Source>, Mapping)> {
        let _alone = self.choosing.lock().expect("no holder panics");
        if let Some(known) = self.chosen.get() {
            return Ok(known);
        } else if let Some(source) = &self.given {
            let trees = source
                .ask(Question { tree: String::new(), ask: Ask::Trees }, &Budget::default())?
                .trees;
            if let Some(mapping) = self.mapping(&trees) {
                log(&format!(
                    "{} is taken for a copy of the tree {}",
                    mapping.root.display(),
                    mapping.tree
                ));
                return Ok(self.chosen.get_or_init(|| (source.clone(), mapping)));
            }
            let names = trees.iter().map(|(name, _)| name).join(", ");
            let misfit = format!("{} is like none of the trees ({names})", self.folder.display());
            ensure!(self.wanted_tree.is_none(), "{misfit} that --tree could name");
            warn(&format!("{misfit}, so it is indexed here; --tree names one"));
        }
        let keeper = Keeper::start(&self.folder, self.client)?;
        let source = Source::Index(Latest::new(keeper.index.clone()), Some(keeper));
        let mapping = Mapping { tree: keeper::TREE.into(), root: self.folder.clone() };
        Ok(self.chosen.get_or_init(|| (Arc::new(source), mapping)))
    }

    /// Of the folder and those above it, the one that has the most of what some tree has at its top.
    fn mapping(&self, trees: &[(String, Vec<String>)]) -> Option<Mapping> {
        let trees =
            trees.iter().filter(|(name, _)| self.wanted_tree.as_ref().is_none_or(|it| it == name));
        let pairs =
            self.folder.ancestors().cartesian_product(trees).filter_map(|(root, (tree, top))| {
                let (shared, is_named) =
                    (top.iter().filter(|it| root.join(it).exists()).count(), root.ends_with(tree));
                let is_enough = is_named || 2 * shared >= top.len() || self.wanted_tree.is_some();
                (shared > 0 && is_enough)
                    .then(|| (Reverse((is_named, 4 * shared / top.len(), shared)), root, tree))
            });
        pairs
            .min_by_key(|&(fit, ..)| fit)
            .map(|(_, root, tree)| Mapping { tree: tree.clone(), root: root.into() })
    }

    /// Only the texts that have changed since the last request are analysed.
    fn drafted(
        &self,
        base: Arc<Engine>,
        mapping: &Mapping,
        documents: &Documents,
    ) -> Result<Arc<Drafted>> {
        let mut latest = self.drafted.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let known = latest.as_ref().filter(|known| Arc::ptr_eq(&known.base, &base));
        let (mut texts, mut drafts, mut is_new) = (HashMap::new(), Vec::new(), false);
        for (file, text) in documents {
            let Some(path) = mapping.path_of(file) else { continue };
            let Ok(file) = base.file(&mapping.tree, &path) else { continue };
            let draft = match known.and_then(|known| known.texts.get(&path)) {
                Some((earlier, draft)) if Arc::ptr_eq(earlier, text) => draft.clone(),
                // Later requests need the draft too, so it does not end with this one's budget.
                _ => match base.draft(file, &text.whole, &Budget::default()) {
                    Err(Error::BadQuery(_)) => continue,
                    draft => draft?.map(Arc::new).inspect(|_| is_new = true),
                },
            };
            drafts.extend(draft.clone().map(|draft| (file.id, draft)));
            texts.insert(path, (text.clone(), draft));
        }
        let count =
            |known: &Drafted| known.texts.values().filter(|(_, draft)| draft.is_some()).count();
        let engine = match known {
            _ if drafts.is_empty() => base.clone(),
            Some(known) if !is_new && count(known) == drafts.len() => known.engine.clone(),
            _ => Arc::new(base.with_drafts(&drafts)?),
        };
        Ok(latest.insert(Arc::new(Drafted { base, texts, engine })).clone())
    }
}

/// An index from an earlier day answers while it is brought up to date.
fn once_indexed(index: &Latest, keeper: &Keeper, budget: &Budget) -> Result<Arc<Engine>> {
    keeper.touch();
    let mut has_restarted = false;
    loop {
        let failure = keeper.failure();
        let opened = index
            .engine()
            .and_then(|engine| engine.tree(keeper::TREE).map(drop).map(|()| engine.clone()));
        match (opened, failure) {
            (Ok(engine), _) => return Ok(engine),
            (Err(_), Some(Some(cause))) => return Err(anyhow!(cause)),
            // Someone may have emptied the cache.
            (Err(_), Some(None)) if !std::mem::replace(&mut has_restarted, true) => {
                keeper.restart()
            }
            (Err(error), Some(None)) => return Err(error.into()),
            (Err(_), None) => budget.check().map_err(Error::from)?,
        }
        std::thread::sleep(POLL);
    }
}
