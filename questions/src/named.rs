//! The symbols that someone means by a name, or by `path:line:column`.

use concord_engine::{
    Budget, Engine, Entity, Error, FileFilter, Kind, Result, SymbolQuery, Tree,
    without_constructors,
};

use crate::place::WrittenPlace;

/// The uses of so many of the records that one line makes are listed.
const MADE_RECORDS: usize = 500;

/// What was found for a name or a place.
pub struct Named {
    pub entities: Vec<Entity>,
    /// Sentences on what is missing or unsure.
    pub remarks: Vec<String>,
}

impl Named {
    /// What `text` means in each of `trees`.
    pub fn find(engine: &Engine, trees: &[&Tree], text: &str, budget: &Budget) -> Result<Self> {
        if let Some(written) = WrittenPlace::parse(text) {
            return Self::at(engine, trees, &written, budget);
        }
        let entities = engine.symbols(trees, SymbolQuery::Name(text), budget)?;
        let remarks = absence(engine, trees, text, entities.is_empty(), budget)?;
        Ok(Self { entities, remarks })
    }

    fn at(
        engine: &Engine,
        trees: &[&Tree],
        written: &WrittenPlace,
        budget: &Budget,
    ) -> Result<Self> {
        let file = engine.file_like(trees, written.path)?;
        let (place, moved) = written.in_file(file, budget)?;
        let resolution = engine.resolve(file, place, budget)?;
        let remark = match &resolution.entities[..] {
            [] => Some("no symbol is known at that place".into()),
            _ if resolution.basis.is_certain() => None,
            [first, ..] => Some(format!("it is a guess that {} is meant there", first.qualified)),
        };
        Ok(Self {
            entities: resolution.meant().into(),
            remarks: moved.into_iter().chain(remark).collect(),
        })
    }

    /// Its symbols, where a class stands for its constructors, whose own listing reads far more files.
    pub fn without_constructors(&self) -> Vec<Entity> {
        without_constructors(self.entities.clone())
    }
}

/// Says where other versions have a name that `trees` lack, and whether it `is_unknown` in them.
pub fn absence(
    engine: &Engine,
    trees: &[&Tree],
    name: &str,
    is_unknown: bool,
    budget: &Budget,
) -> Result<Vec<String>> {
    let sightings = engine.sightings(trees, SymbolQuery::Name(name), budget)?;
    if is_unknown && sightings.is_empty() {
        return Ok(vec!["no symbol has that name; names are in exact case".into()]);
    }
    Ok(sightings.iter().map(sentence).collect())
}

/// Says where another version has a name that was sought.
pub fn sentence(sighting: &concord_engine::Sighting) -> String {
    format!("{} does not define it; {sighting}", sighting.missing_from)
}

/// `entity`, and the records that it makes. Nothing names a `defm`, so a reader who asks for its
/// uses wants theirs.
pub fn with_made(engine: &Engine, entity: &Entity, budget: &Budget) -> Result<Vec<Entity>> {
    let mut all = vec![entity.clone()];
    if matches!(entity.kind, Kind::Defm | Kind::Record) && !entity.is_generated() {
        let tree = [engine.tree(&entity.location.tree)?];
        let made = engine.relations(entity, budget)?.made;
        if made.len() > MADE_RECORDS {
            return Err(Error::BadQuery(format!(
                "that makes {} records; name one of them",
                made.len()
            )));
        }
        for record in made {
            all.extend(
                engine
                    .symbols(&tree, SymbolQuery::Name(&record.qualified), budget)?
                    .into_iter()
                    .find(Entity::is_generated),
            );
        }
    }
    Ok(all)
}

/// Says so if `files` asks for a start of a path that no file of `trees` has.
pub fn unknown_prefix(trees: &[&Tree], files: FileFilter) -> Option<String> {
    let is_unknown =
        !files.prefix.is_empty() && trees.iter().all(|tree| files.range(tree).is_empty());
    is_unknown.then(|| {
        format!("no path starts with {:?}; give it from the top of the tree", files.prefix)
    })
}
