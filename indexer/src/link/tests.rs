//! A linker with faults, which a test's files ask for.

use concord_languages::link::{Contribution, Graph, Linker, Unit};
use concord_model::Result;

use crate::panics::{Stage, inject};

/// Does as the linker that it wraps, unless a unit's root asks for a panic.
pub struct Faulty<'a>(pub Box<dyn Linker + 'a>, pub &'a Graph<'a>);

impl Faulty<'_> {
    fn root_text(&self, unit: &Unit) -> String {
        self.1.contents.text(unit.inputs[0]).unwrap()
    }
}

impl Linker for Faulty<'_> {
    fn units(&self) -> Vec<Unit> {
        let units = self.0.units();
        units.iter().for_each(|unit| inject(Stage::Planning, &self.root_text(unit)));
        units
    }

    fn run(&self, unit: &Unit) -> Result<Vec<(usize, Contribution)>> {
        inject(Stage::Linking, &self.root_text(unit));
        let mut given = self.0.run(unit)?;
        if self.root_text(unit).contains("panic in Merging") {
            given[0].1.analysis.symbols[0].parent = Some(u32::MAX);
        }
        Ok(given)
    }
}
