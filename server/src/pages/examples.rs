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

/// The home page has so many examples of a topic, and so many in all.
const HIGHLIGHTS_OF_TOPIC: usize = 2;
const HIGHLIGHTS: usize = 7;

impl Examples {
    /// All of them. An index that defines no function gets examples that are not links.
    pub fn all(context: &Context) -> Result<Self> {
        Self::new(context, false)
    }

    /// The first few of each topic that find something.
    pub fn highlights(context: &Context) -> Result<Vec<Example>> {
        let Self { text, symbols, pastes, filters } = Self::new(context, true)?;
        Ok([text, symbols, pastes, filters].into_iter().flatten().take(HIGHLIGHTS).collect())
    }

    /// Each example costs a search, so with `only_highlights` no more are tried than are shown.
    fn new(context: &Context, only_highlights: bool) -> Result<Self> {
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
        let exclusion =
            exclusions.find_or_first(|query| only_highlights || finds(query)).unwrap_or_default();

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
        let shown = |all: &mut dyn Iterator<Item = Example>| match only_highlights {
            true => all.filter(|it| it.address.is_some()).take(HIGHLIGHTS_OF_TOPIC).collect(),
            false => all.collect(),
        };
        Ok(Self {
            text: shown(&mut text.into_iter().map(example)),
            symbols: shown(&mut symbols.into_iter().map(example)),
            pastes: shown(&mut pastes.into_iter().map(paste)),
            filters: shown(&mut filters.into_iter().map(example)),
        })
    }
}
