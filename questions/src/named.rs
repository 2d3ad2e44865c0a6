//! The symbols that someone means by a name, or by `path:line:column`.

use concord_engine::{Budget, Engine, Entity, Error, Place, Result, SymbolQuery, Tree};

/// What was found for a name or a place.
pub struct Named {
    pub entities: Vec<Entity>,
    /// Sentences on what is missing or unsure.
    pub remarks: Vec<String>,
}

/// The path and the place in `path:line:column`. A stack frame that ends so is no such thing.
pub fn split_place(text: &str) -> Option<(&str, Place)> {
    let (rest, column) = text.trim_end_matches(':').rsplit_once(':')?;
    let (path, line) = rest.rsplit_once(':')?;
    let is_frame = path.trim_start().starts_with('#') || path.contains(") ");
    Some((path, Place::new(line.parse().ok()?, column.parse().ok()?))).filter(|_| !is_frame)
}

impl Named {
    /// What `text` means in each of `trees`.
    pub fn find(engine: &Engine, trees: &[&Tree], text: &str, budget: &Budget) -> Result<Self> {
        if let Some((path, place)) = split_place(text) {
            return Self::at(engine, trees, path, place, budget);
        }
        let entities = engine.symbols(trees, SymbolQuery::Name(text), budget)?;
        let remarks = absence(engine, trees, text, entities.is_empty(), budget)?;
        Ok(Self { entities, remarks })
    }

    fn at(
        engine: &Engine,
        trees: &[&Tree],
        path: &str,
        place: Place,
        budget: &Budget,
    ) -> Result<Self> {
        if place.line == 0 || place.column == 0 {
            return Err(Error::BadQuery("lines and columns count from 1".into()));
        }
        let resolution = engine.resolve(engine.file_like(trees, path)?, place, budget)?;
        let remark = match &resolution.entities[..] {
            [] => Some("no symbol is known at that place".into()),
            _ if resolution.basis.is_certain() => None,
            [first, ..] => Some(format!("it is a guess that {} is meant there", first.qualified)),
        };
        Ok(Self { entities: resolution.meant().into(), remarks: Vec::from_iter(remark) })
    }

    /// Its symbols, where a class stands for its constructors, whose own listing reads far more files.
    pub fn without_constructors(&self) -> impl Iterator<Item = &Entity> {
        let is_made_by = |class: &Entity, entity: &Entity| {
            entity.qualified == format!("{}::{}", class.qualified, class.name)
        };
        self.entities.iter().filter(move |it| {
            !self.entities.iter().any(|class| class.kind.is_class() && is_made_by(class, it))
        })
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
