//! Looks up each piece of a pasted text.

use concord_languages::resolve::Codebase;
use concord_model::words::is_word;
use concord_model::{Budget, Categories};
use concord_store::Tree;
use itertools::Itertools;
use serde::Serialize;

use super::messages::formats;
use super::pieces::{Piece, pieces};
use super::places;
use super::target::{Target, TargetKind};
use super::wording::Message;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::limits;
use crate::qualified::split_name;
use crate::signature::Signature;
use crate::xref::entity::Entity;
use crate::xref::lookup::{SymbolQuery, printed_as, symbols, without_constructors};

/// A bare name that more files declare says too little.
const NAMESAKES: usize = 40;
/// Text that nothing marks as a message needs this many words of prose to be taken for one.
const PROSE_WORDS: usize = 4;

/// What a pasted text points at.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct Leads {
    /// One for each frame or line that mentions something. Empty if none leads anywhere.
    pub leads: Vec<Lead>,
    /// False if there were too many lines, or too little time, to look all up.
    pub complete: bool,
}

/// One frame or line, and where it leads.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Lead {
    pub pasted: String,
    /// Likeliest first. A frame outside the trees has none.
    pub targets: Vec<Target>,
    /// How many more fit as well.
    pub omitted: usize,
}

impl Leads {
    /// The one place that the text can mean, unless it is a message, which has more to tell.
    pub fn sole_target(&self) -> Option<&Target> {
        let target = self.leads.iter().exactly_one().ok()?.targets.iter().exactly_one().ok()?;
        Some(target).filter(|target| target.certain && target.kind != TargetKind::Message)
    }
}

struct Finder<'a> {
    index: &'a Index,
    trees: &'a [&'a Tree],
    budget: &'a Budget,
    /// How many more bytes of source may be read for messages.
    reading: u64,
}

/// What `text` points at in `trees`, of which each family's first counts for most.
pub fn leads(index: &Index, text: &str, trees: &[&Tree], budget: &Budget) -> Result<Leads> {
    if text.len() > limits::PASTED_BYTES {
        let limit = limits::PASTED_BYTES;
        return Err(Error::BadQuery(format!("the text is longer than {limit} bytes; paste less")));
    } else if is_word(text) && !text.starts_with('_') {
        return Ok(Leads { leads: Vec::new(), complete: true });
    }
    let pieces = pieces(text);
    let messages = pieces.iter().filter(|piece| piece.message.is_some()).count();
    let finder =
        Finder { index, trees, budget, reading: limits::MESSAGE_BYTES / messages.max(1) as u64 };
    let mut found = Leads { leads: Vec::new(), complete: pieces.len() <= limits::PASTED_LINES };
    for piece in pieces.iter().take(limits::PASTED_LINES) {
        let targets = if pieces.len() == 1 { finder.alone(piece) } else { finder.in_log(piece) };
        let mut targets = match targets {
            Err(Error::OutOfTime) => {
                found.complete = false;
                break;
            }
            targets => targets?,
        };
        let omitted = targets.len().saturating_sub(limits::PASTED_TARGETS);
        targets.truncate(limits::PASTED_TARGETS);
        if !targets.is_empty() || piece.function.as_ref().is_some_and(|it| it.is_from_tool) {
            found.leads.push(Lead { pasted: piece.text.into(), targets, omitted });
        }
    }
    if found.leads.iter().all(|lead| lead.targets.is_empty()) {
        found.leads.clear();
    }
    Ok(found)
}

impl Finder<'_> {
    /// What a line of a tool's output points at.
    fn in_log(&self, piece: &Piece) -> Result<Vec<Target>> {
        let mut targets = Vec::new();
        if let Some(text) = piece.message {
            targets = self.message(&Message::new(text, true), self.reading)?;
        }
        if let Some(flag) = piece.flag {
            targets.extend(self.named(flag)?);
        }
        let places = self.places(piece)?;
        // A bare name in a file that is not here is some other program's.
        let function = piece.function.as_ref().filter(|function| {
            places.is_empty()
                && (function.is_from_tool || !piece.places.is_empty())
                && (function.name.contains("::") || piece.places.is_empty())
        });
        targets.extend(function.map(|it| self.function(it)).transpose()?.into_iter().flatten());
        targets.extend(places);
        Ok(targets)
    }

    /// Text on its own may also be a file's name, a flag, a signature, or a message with no heading.
    fn alone(&self, piece: &Piece) -> Result<Vec<Target>> {
        let (mut targets, text) = (self.in_log(piece)?, piece.text);
        if !targets.is_empty() || piece.message.is_some() || is_word(text) {
            return Ok(targets);
        }
        if !text.contains(char::is_whitespace) {
            let namesakes = places::files_like(self.index, self.trees, text);
            let certain = namesakes.files.len() == 1 && namesakes.agree;
            let file = |&file| Target { certain, ..Target::file(TargetKind::File, file) };
            targets.extend(namesakes.files.iter().map(file));
            if targets.is_empty() && !text.contains(['(', '<']) {
                return self.named(text);
            }
        }
        let is_declared = |function: &&Signature| {
            let has_result = function.parameters.is_some()
                && text.split('(').next().is_some_and(|head| head.trim().contains(' '));
            function.name.contains("::") || has_result
        };
        if let Some(function) = piece.function.as_ref().filter(is_declared) {
            targets.extend(self.function(function)?);
        }
        let message = Message::new(text, false);
        let least = if text.contains(['\'', '‘']) { message.least_shared() } else { PROSE_WORDS };
        if targets.is_empty() && !message.looks_like_code() && message.prose().count() >= least {
            return self.message(&message, self.reading / 4);
        }
        Ok(targets)
    }

    fn message(&self, message: &Message, bytes: u64) -> Result<Vec<Target>> {
        let leaders = self.trees.iter().copied().unique_by(|tree| &tree.standing.family);
        formats(self.index, &leaders.collect_vec(), message, bytes, self.budget)
    }

    fn places(&self, piece: &Piece) -> Result<Vec<Target>> {
        let (mut targets, function) = (Vec::new(), piece.function.as_ref().map(|it| &it.name[..]));
        for &(path, place) in piece.places.iter().take(limits::PASTED_TARGETS) {
            let places::Namesakes { files, agree } =
                places::files_like(self.index, self.trees, path);
            let certain = agree && files.len() == 1;
            // A message is mostly about the user's own file, and a frame may be in a system's library.
            let is_bare = piece.text.starts_with(path) && piece.message.is_none();
            if !is_bare && (!agree || (piece.message.is_some() && !certain)) {
                continue;
            }
            for &file in files.iter().take(2 * limits::PASTED_TARGETS) {
                let found = places::at(self.index, file, place, function, self.budget)?.into_iter();
                targets.extend(found.map(|it| Target { certain: it.certain && certain, ..it }));
            }
        }
        Ok(targets)
    }

    fn named(&self, name: &str) -> Result<Vec<Target>> {
        self.in_each_family(|tree| {
            symbols(self.index, &[tree], SymbolQuery::Name(name), self.budget)
        })
    }

    fn function(&self, function: &Signature) -> Result<Vec<Target>> {
        let (scopes, name) = split_name(&function.name);
        if scopes.is_empty() && self.index.namesakes(&name)?.len() > NAMESAKES * self.trees.len() {
            return Ok(Vec::new());
        }
        // Outer scopes may come from a macro, or be the modules of a language that has no namespaces.
        for dropped in 0..scopes.len().max(1) {
            let tail = scopes[dropped..].iter().chain([&name]).join("::");
            let sought = |tree: &Tree| printed_as(self.index, tree, &tail, function, self.budget);
            let mut targets = self.in_each_family(sought)?;
            // A bare name in a frame may as well be of a system's library.
            let is_guess = dropped > 0 || (scopes.is_empty() && function.is_from_tool);
            targets.iter_mut().for_each(|target| target.certain &= !is_guess);
            if !targets.is_empty() {
                return Ok(targets);
            }
        }
        Ok(Vec::new())
    }

    /// The definitions of what `find` gives in the first version of each family that has any.
    fn in_each_family(&self, find: impl Fn(&Tree) -> Result<Vec<Entity>>) -> Result<Vec<Target>> {
        let (mut entities, mut families) = (Vec::new(), Vec::new());
        for tree in self.trees {
            if !families.contains(&&tree.standing.family) {
                let found = without_constructors(find(tree)?);
                families.extend((!found.is_empty()).then_some(&tree.standing.family));
                entities.extend(found);
            }
        }
        let is_real = |entity: &Entity| {
            let is_test =
                self.index.file(entity.first().file()).categories.contains(Categories::TEST);
            (!is_test, entity.first().is_definition())
        };
        let entities = entities.into_iter().max_set_by_key(is_real);
        let target = |entity| {
            Ok(Target {
                certain: entities.len() == 1,
                ..Target::definition(self.index, entity, self.budget)?
            })
        };
        entities.iter().take(NAMESAKES).map(target).collect()
    }
}
