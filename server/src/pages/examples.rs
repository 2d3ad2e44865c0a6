//! Example queries, made of names that the index has.

use concord_engine::{FileExt, Sample};
use itertools::Itertools;

use crate::context::Context;
use crate::error::Result;
use crate::params::Params;

/// One query, and what it finds.
pub struct Example {
    pub query: String,
    pub meaning: &'static str,
    /// `None` if it finds nothing in this index.
    pub address: Option<String>,
}

/// The examples, by topic.
pub struct Examples {
    pub text: Vec<Example>,
    pub symbols: Vec<Example>,
    pub pastes: Vec<Example>,
    pub filters: Vec<Example>,
}

/// How many examples of each topic the home page has.
const HIGHLIGHTS: [usize; 4] = [2, 2, 2, 1];

impl Examples {
    /// All of them. An index that defines no function gets examples that are not links.
    pub fn all(context: &Context) -> Result<Self> {
        Self::first(context, [usize::MAX; 4])
    }

    /// Those of the first few in each topic that find something.
    pub fn highlights(context: &Context) -> Result<Vec<Example>> {
        let Self { text, symbols, pastes, filters } = Self::first(context, HIGHLIGHTS)?;
        let all = [text, symbols, pastes, filters].into_iter().flatten();
        Ok(all.filter(|example| example.address.is_some()).collect())
    }

    /// So many of each topic. Each costs a search, which tells whether it finds something.
    fn first(context: &Context, counts: [usize; 4]) -> Result<Self> {
        let samples = context.engine.samples()?;
        let (name, qualified, path, line, language) = match samples.first() {
            Some(Sample { name, qualified, file, line }) => {
                (&name[..], &qualified[..], file.path, *line, file.language().name())
            }
            None => ("getNode", "Graph::getNode", "lib/Graph.cpp", 12, "cxx"),
        };
        let (head, tail) = (&name[..name.len() - 2], &name[2..]);
        let folder = path.split_inclusive('/').next().unwrap_or(path);
        let extension = path.rsplit_once('.').map_or("c", |(_, extension)| extension);
        let finds = |query: &str| context.engine.finds(query, &context.search_options());
        let others =
            samples.iter().skip(1).take(3).map(|other| &other.name[..]).chain(["getOperand"]);
        let exclusions = others.map(|other| format!("refs:{name} -refs:{other}"));
        // Choosing this one takes several searches.
        let is_shown = counts[1] > HIGHLIGHTS[1];
        let exclusion =
            exclusions.find_or_first(|query| !is_shown || finds(query)).unwrap_or_default();

        let address = |query: &str| context.links.search(&Params::default().with("q", query));
        let example = |(query, meaning): (String, _)| Example {
            address: finds(&query).then(|| address(&query)),
            query,
            meaning,
        };
        let paste = |(query, meaning): (String, _)| Example {
            address: samples.first().map(|_| address(&query)),
            query,
            meaning,
        };
        let text = [
            (name.to_lowercase(), "A whole word, in any case"),
            (format!("{name}("), "Code as you type it. No escapes are needed"),
            (format!("{head}*"), "A word, where * is any letters and ? is one"),
            (format!("\"{tail}\""), "Text anywhere, even inside a word"),
            (format!(r"/{head}\w+\(/"), "Lines that match a regular expression"),
        ];
        let symbols = [
            (format!("defs:{name}"), "Where a name is defined"),
            (format!("refs:{qualified}"), "Where it is used, in code and in exact case"),
            (exclusion, "Files that use one name and not the other, as when a case is missing"),
            (format!("defs:{head}* kind:function"), "Definitions of one kind"),
        ];
        let pastes = [
            (format!("../{path}:{line}"), "A path and a line, from any checkout"),
            (format!("#3 0x55d0c1a2 {qualified}()"), "A stack frame, or a whole trace"),
        ];
        let filters = [
            (format!("{name} path:{folder}"), "Only where the path holds this"),
            (format!("{name} path:*.{extension}"), "Only where the path matches a glob"),
            (format!("{name} type:{language} tree:*"), "Only one language, and trees by glob"),
            (format!("{name} in:code -is:test"), "Not in comments, strings or tests"),
            (format!("({name} OR {tail}) case:yes"), "Either word, in exact case"),
        ];
        Ok(Self {
            text: text.into_iter().take(counts[0]).map(example).collect(),
            symbols: symbols.into_iter().take(counts[1]).map(example).collect(),
            pastes: pastes.into_iter().take(counts[2]).map(paste).collect(),
            filters: filters.into_iter().take(counts[3]).map(example).collect(),
        })
    }
}
