//! What an editor asks, in the lines and the byte columns of the indexed text.

use concord_engine::query::Field;
use concord_engine::{
    Budget, CallQuery, Direction, Engine, Entity, Error, FileExt, FileFilter, FolderEntry, Kind,
    Location, Place, ReferenceQuery, Relative, Result, Site, SymbolQuery, Tree, Usage,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::named::with_made;

/// An editor lists no more places than this.
pub const MOST_ITEMS: usize = 10_000;
/// The start of a name gives at most so many names, and so many symbols.
const NAMES_OFFERED: usize = 20;
const SYMBOLS_OFFERED: usize = 100;

/// A question about one tree.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub tree: String,
    pub ask: Ask,
}

/// What is asked.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ask {
    /// All trees, whichever is named, with or without what they have at their tops.
    Trees,
    Names,
    /// A file's digest, and its text if that is not the `known` one. Neither, if there is no such file.
    Text {
        path: String,
        known: String,
    },
    Outline {
        path: String,
    },
    /// The symbols whose names start so.
    Symbols {
        start: String,
    },
    About {
        path: String,
        subject: Subject,
        aspect: Aspect,
    },
}

/// A name in a file.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    At {
        line: u32,
        column: u32,
    },
    /// It is on a line that the index does not have.
    Spelled(String),
    /// It is a node of a hierarchy. A generated symbol shares its place with what makes it.
    Node {
        line: u32,
        column: u32,
        qualified: String,
    },
}

/// What is wanted of a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    /// An item for it, with its description.
    Itself,
    Definitions,
    Declarations,
    References {
        with_declarations: bool,
    },
    /// Its references and declarations in the file that is asked about.
    Highlights,
    /// What overrides it or derives from it, at any depth.
    Implementations,
    Callers,
    Callees,
    Bases,
    Derived,
}

/// Each question fills the fields that it needs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub items: Vec<Item>,
    pub is_guess: bool,
    pub is_partial: bool,
    /// How many places may refer to the symbol, and are left out.
    pub uncertain: usize,
    pub digest: String,
    pub text: Option<String>,
    /// Each tree's name and the names at its top, with each family's default first.
    pub trees: Vec<(String, Vec<String>)>,
}

/// A symbol, or a use of one.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    pub spot: Spot,
    pub name: String,
    pub qualified: String,
    pub kind: Option<Kind>,
    pub signature: String,
    pub comment: String,
    /// The first and the last line of its declaration, in an outline.
    pub lines: Option<[u32; 2]>,
    /// The places of the calls between it and the subject.
    pub calls: Vec<Spot>,
    pub is_written: bool,
    pub is_guess: bool,
}

/// A name where it stands.
#[derive(Default, Serialize, Deserialize)]
pub struct Spot {
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub bytes: usize,
    /// The whole line, by which an editor can tell that its own copy has it there too.
    pub text: Option<String>,
}

impl From<Site> for Spot {
    fn from(Site { path, line, column, text, shown, .. }: Site) -> Self {
        let text = (shown.bytes_before + shown.bytes_after == 0).then_some(text);
        Self { path, line, column, bytes: shown.ranges.first().map_or(0, |hit| hit.len()), text }
    }
}

impl From<Site> for Item {
    fn from(site: Site) -> Self {
        Self { spot: site.into(), ..Self::default() }
    }
}

impl From<Relative> for Item {
    fn from(Relative { name, qualified, site, .. }: Relative) -> Self {
        Self { name: name.into(), qualified, ..site.into() }
    }
}

impl Item {
    fn of(entity: &Entity, site: Site) -> Self {
        let (name, qualified) = (entity.name.to_string(), entity.qualified.clone());
        Self { name, qualified, kind: Some(entity.kind), ..site.into() }
    }
}

impl Answer {
    fn of(items: impl IntoIterator<Item: Into<Item>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

impl Question {
    /// Its answer.
    pub fn answer(&self, engine: &Engine, budget: &Budget) -> Result<Answer> {
        let tree = || engine.tree(&self.tree);
        let file = |path: &str| Ok::<_, Error>(tree()?.find(path).map(|id| engine.file_by_id(id)));
        match &self.ask {
            Ask::Trees => trees(engine),
            Ask::Names => {
                let trees = engine.trees().iter().map(|tree| (tree.name.clone(), Vec::new()));
                Ok(Answer { trees: trees.collect(), ..Answer::default() })
            }
            Ask::Text { path, known } => {
                let Some(file) = file(path)? else { return Ok(Answer::default()) };
                concord_engine::check_comparable(file)?;
                let text = (file.digest() != *known).then(|| file.text(budget)).transpose()?;
                Ok(Answer { digest: file.digest(), text, ..Answer::default() })
            }
            Ask::Outline { path } => {
                let symbols = file(path)?.map(|file| engine.outline(file, budget)).transpose()?;
                Ok(Answer::of(symbols.into_iter().flatten().map(|it| Item {
                    spot: Spot {
                        path: path.clone(),
                        line: it.line,
                        column: it.column,
                        bytes: it.name.len(),
                        text: None,
                    },
                    name: it.name.into(),
                    qualified: it.qualified,
                    kind: Some(it.kind),
                    lines: Some([it.first_line, it.last_line]),
                    ..Item::default()
                })))
            }
            Ask::Symbols { start } => symbols(engine, tree()?, start.trim(), budget),
            Ask::About { path, subject, aspect } => {
                let (mut entities, is_guess) = match subject {
                    &Subject::At { line, column } => {
                        let file = engine.file(&self.tree, path)?;
                        if let Some(included) = engine.included_at(file, line)? {
                            let spot = Spot {
                                path: included.path.into(),
                                line: 1,
                                column: 1,
                                ..Spot::default()
                            };
                            let leads_there =
                                matches!(aspect, Aspect::Definitions | Aspect::Declarations);
                            return Ok(Answer::of(
                                leads_there.then(|| Item { spot, ..Item::default() }),
                            ));
                        }
                        let found = engine.resolve(file, Place::new(line, column), budget)?;
                        let is_guess = !found.basis.is_certain();
                        let others = found.entities.iter().skip(1).filter(|_| is_guess);
                        (found.meant().iter().chain(others).cloned().collect(), is_guess)
                    }
                    Subject::Node { line, column, qualified } => {
                        let found = engine.resolve(
                            engine.file(&self.tree, path)?,
                            Place::new(*line, *column),
                            budget,
                        )?;
                        let mut meant = found.meant().to_vec();
                        if meant.first().is_none_or(|it| it.qualified != *qualified) {
                            let all =
                                engine.symbols(&[tree()?], SymbolQuery::Name(qualified), budget)?;
                            meant = Vec::from_iter(
                                all.into_iter().min_by_key(|it| it.location.path != *path),
                            );
                        }
                        (meant, false)
                    }
                    Subject::Spelled(name) => {
                        (engine.symbols(&[tree()?], SymbolQuery::Name(name), budget)?, true)
                    }
                };
                // A jump can offer a choice, but a listing is of one symbol.
                if is_guess && !matches!(aspect, Aspect::Definitions | Aspect::Declarations) {
                    entities.truncate(1);
                }
                entities.truncate(SYMBOLS_OFFERED);
                Ok(Answer { is_guess, ..about(engine, &entities, path, *aspect, budget)? })
            }
        }
    }
}

fn trees(engine: &Engine) -> Result<Answer> {
    let name = |entry: FolderEntry| match entry {
        FolderEntry::Folder { name, .. } => name.to_owned(),
        FolderEntry::File(file) => file.name().into(),
    };
    let top =
        |tree: &Tree| (tree.name.clone(), engine.list(tree, "").into_iter().map(name).collect());
    Ok(Answer {
        trees: engine.trees_named(&[])?.into_iter().map(top).collect(),
        ..Answer::default()
    })
}

fn symbols(engine: &Engine, tree: &Tree, start: &str, budget: &Budget) -> Result<Answer> {
    let mut names = vec![start.to_owned()];
    if start.contains("::") {
        names.extend(engine.complete(start, &[tree])?.into_iter().map(|it| it.term));
    } else if !start.is_empty() {
        let words = engine.words_starting_with(Field::Defs, start, &[tree], NAMES_OFFERED)?;
        names.extend(words.into_iter().map(|it| it.word));
    }
    let mut entities = Vec::new();
    for name in names.iter().unique() {
        if entities.len() < SYMBOLS_OFFERED {
            entities.extend(engine.symbols(&[tree], SymbolQuery::Name(name), budget)?);
        }
    }
    entities.truncate(SYMBOLS_OFFERED);
    items(engine, &entities, budget).map(Answer::of)
}

fn items(engine: &Engine, entities: &[Entity], budget: &Budget) -> Result<Vec<Item>> {
    let sites = engine.first_sites(entities, budget)?;
    Ok(entities.iter().zip(sites).map(|(entity, site)| Item::of(entity, site)).collect())
}

fn about(
    engine: &Engine,
    entities: &[Entity],
    path: &str,
    aspect: Aspect,
    budget: &Budget,
) -> Result<Answer> {
    let mut answer = Answer::default();
    for entity in entities {
        let (one, relations) = (std::slice::from_ref(entity), || engine.relations(entity, budget));
        let found = match aspect {
            Aspect::Itself => {
                let about = engine.describe(entity)?;
                let item = items(engine, one, budget)?.remove(0);
                Answer::of([Item { signature: about.signature, comment: about.comment, ..item }])
            }
            Aspect::Declarations if !engine.locations(entity)[1].is_empty() => {
                Answer::of(engine.declarations(entity, budget)?)
            }
            Aspect::Definitions | Aspect::Declarations => {
                Answer::of(engine.best_sites(entity, budget)?)
            }
            Aspect::References { with_declarations } => {
                references(engine, entity, "", with_declarations, budget)?
            }
            Aspect::Highlights => {
                let mut found = references(engine, entity, path, true, budget)?;
                found.items.retain(|item| item.spot.path == path);
                Answer { uncertain: 0, ..found }
            }
            Aspect::Implementations if entity.kind.is_function() => {
                implementations(engine, relations()?.overrides, budget)?
            }
            Aspect::Implementations => {
                let below = engine.descendants(entity, budget)?;
                Answer {
                    is_partial: !below.complete,
                    ..Answer::of(below.classes.into_iter().map(|(_, it)| it))
                }
            }
            Aspect::Callers => calls(engine, one, Direction::Callers, budget)?,
            Aspect::Callees => calls(engine, one, Direction::Callees, budget)?,
            Aspect::Bases => Answer::of(relations()?.bases),
            Aspect::Derived => Answer::of(relations()?.derived),
        };
        answer.items.extend(found.items);
        answer.is_partial |= found.is_partial;
        answer.uncertain += found.uncertain;
    }
    // The steps that make a record, or the overloads that a macro makes, may share a place.
    let place =
        |it: &Item| (it.spot.path.clone(), it.spot.line, it.spot.column, it.qualified.clone());
    answer.items = answer.items.into_iter().unique_by(place).collect();
    answer.is_partial |= answer.items.len() > MOST_ITEMS;
    answer.items.truncate(MOST_ITEMS);
    Ok(answer)
}

/// An override is known by its declaration in its class, and a reader wants its body.
fn implementations(engine: &Engine, overrides: Vec<Relative>, budget: &Budget) -> Result<Answer> {
    let mut sites = Vec::new();
    for Relative { site, .. } in overrides {
        let Location { tree, path, place } = site.location();
        match engine.resolve(engine.file(&tree, &path)?, place, budget)?.meant() {
            [method] => sites.extend(engine.best_sites(method, budget)?),
            _ => sites.push(site),
        }
    }
    Ok(Answer::of(sites))
}

/// An editor cannot mark a reference as uncertain, so those are listed only where there are no others.
fn references(
    engine: &Engine,
    entity: &Entity,
    prefix: &str,
    with_declarations: bool,
    budget: &Budget,
) -> Result<Answer> {
    let files = FileFilter { prefix, without_tests: false };
    let query = ReferenceQuery { files, limit: MOST_ITEMS, ..ReferenceQuery::default() };
    let page = engine.references(&with_made(engine, entity, budget)?, query, budget)?;
    let (mut listed, mut others): (Vec<_>, Vec<_>) =
        page.references.into_iter().partition(|it| it.certain);
    if listed.is_empty() {
        std::mem::swap(&mut listed, &mut others);
    }
    let mut answer = Answer {
        is_partial: page.next_offset.is_some(),
        uncertain: others.len(),
        ..Answer::default()
    };
    if with_declarations {
        let own = [engine.definitions(entity, budget)?, engine.declarations(entity, budget)?];
        answer.items.extend(own.into_iter().flatten().map(Item::from));
    }
    answer.items.extend(listed.into_iter().map(|it| Item {
        is_written: it.usage == Usage::Write,
        is_guess: !it.certain,
        ..it.site.into()
    }));
    Ok(answer)
}

fn calls(
    engine: &Engine,
    entity: &[Entity],
    direction: Direction,
    budget: &Budget,
) -> Result<Answer> {
    let query = CallQuery { direction, files: FileFilter::default(), offset: 0, limit: MOST_ITEMS };
    let page = engine.calls(entity, query, budget)?;
    let functions = page.calls.iter().map(|call| call.function.clone()).collect_vec();
    let items =
        items(engine, &functions, &budget.without_time_limit())?.into_iter().zip(page.calls);
    let items = items.map(|(item, call)| Item {
        calls: call.sites.into_iter().map(Spot::from).collect(),
        is_guess: !call.basis.is_certain(),
        ..item
    });
    Ok(Answer { is_partial: page.next_offset.is_some(), ..Answer::of(items) })
}
