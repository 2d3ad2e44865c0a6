//! Joins a file's own symbols with what units contribute to it.

use concord_model::{Analysis, Flags, Role, Symbol};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// A contribution knows better what scope a name is in, so it supersedes the same name at the
/// same place. Once the file has `most` symbols, the other contributions are left out, with a note.
pub fn merged(mut all: Analysis, parts: impl Iterator<Item = Analysis>, most: usize) -> Analysis {
    let own_count = all.symbols.len();
    let identity = |analysis: &Analysis, symbol: &Symbol| {
        let origin = symbol.step.as_ref().map(|step| step.origin);
        // The records of one `defm` may share an alias, such as a mnemonic.
        let alias = symbol.step.as_ref().filter(|_| symbol.flags.contains(Flags::ALIAS));
        let record = alias.and_then(|step| step.spellings.first().cloned());
        (symbol.place(), analysis.qualified_name(symbol), origin, record)
    };
    let mut known: FxHashMap<_, u32> =
        all.symbols.iter().map(|symbol| identity(&all, symbol)).zip(0..).collect();
    let mut written: FxHashMap<_, usize> =
        all.symbols.iter().map(|symbol| symbol.place()).zip(0..).collect();
    let (mut confirmed, mut contributed) = (FxHashSet::default(), FxHashSet::default());
    for analysis in parts {
        if all.symbols.len() >= most {
            all.problems.push(format!("linking gives it more than {most} symbols"));
            break;
        }
        let mut moved_to: Vec<u32> = Vec::with_capacity(analysis.symbols.len());
        for symbol in &analysis.symbols {
            let parent = symbol.parent.map(|parent| moved_to[parent as usize]);
            let index = known.entry(identity(&analysis, symbol));
            let index = *index.or_insert_with(|| {
                // A record whose name is written whole is the `def` itself, now with its namespace.
                let is_def = |&index: &usize| {
                    symbol.step.is_some()
                        && (all.symbols[index].kind, &all.symbols[index].name)
                            == (symbol.kind, &symbol.name)
                };
                let Some(def) = written.get(&symbol.place()).copied().filter(is_def) else {
                    return all.push(Symbol { parent, ..symbol.clone() });
                };
                written.remove(&symbol.place());
                let own = &mut all.symbols[def];
                (own.parent, own.qualifier, own.step) =
                    (None, symbol.qualifier.clone(), symbol.step.clone());
                def as u32
            });
            moved_to.push(index);
            confirmed.insert(index as usize);
            if symbol.flags == Flags::PASTED && symbol.step.is_none() {
                // Only the files after it tell that a class is announced here, and not defined.
                all.symbols[index as usize].role = symbol.role;
            } else if !symbol.flags.contains(Flags::PASTED) {
                contributed.insert((symbol.place(), symbol.name.clone()));
            }
        }
        all.problems.extend(analysis.problems);
    }
    for (index, symbol) in all.symbols[..own_count].iter_mut().enumerate() {
        if !confirmed.contains(&index)
            && contributed.contains(&(symbol.place(), symbol.name.clone()))
        {
            symbol.role = Role::Lookup;
        }
    }
    all.problems = all.problems.into_iter().unique().collect();
    all
}

#[cfg(test)]
mod tests {
    use concord_model::{Kind, Place};

    use super::*;

    #[test]
    fn past_the_limit_no_more_contributions_are_read() {
        let endless = (0..).map(|number| Analysis {
            symbols: vec![Symbol::definition(
                format!("x{number}"),
                Kind::Variable,
                Place::new(1, 1),
            )],
            ..Analysis::default()
        });
        let all = merged(Analysis::default(), endless, 3);
        assert_eq!(all.symbols.iter().map(|symbol| &symbol.name).join(" "), "x0 x1 x2");
        assert_eq!(all.problems, ["linking gives it more than 3 symbols"]);
    }
}
