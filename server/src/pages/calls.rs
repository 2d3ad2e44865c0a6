//! A function's callers or callees as a tree, whose open rows are kept in the address.

use std::hash::{DefaultHasher, Hash, Hasher};

use askama::Template;
use axum::response::Response;
use concord_engine::{Call, CallPath, CallQuery, Direction, Entity, Shortage, SymbolQuery};

use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::params::Params;

/// Rows in one list of the tree.
const LIST_ROWS: usize = 100;
/// Rows that can be open at once.
const OPEN_ROWS: usize = 100;

#[derive(Template)]
#[template(path = "calls.html")]
struct CallsPage<'a> {
    frame: Frame<'a>,
    entity: &'a Entity,
    direction: Direction,
    /// The address of each direction's tree.
    tabs: [(Direction, String); 2],
    params: &'a Params,
    list: CallList<'a>,
    /// The name of the function to which or from which a chain is wanted, and what was found.
    chain: Option<(&'a str, Option<CallPath>)>,
}

#[derive(Template)]
#[template(path = "call_list.html")]
struct CallList<'a> {
    context: &'a Context,
    direction: Direction,
    rows: Vec<Row<'a>>,
    /// What ran out, if the list was cut short.
    shortage: Option<Shortage>,
    /// The address of its next rows.
    more: Option<String>,
}

struct Row<'a> {
    call: Call,
    /// Names the row by the way to it.
    key: String,
    /// The address of the tree with this row opened or closed.
    toggle: String,
    below: Option<CallList<'a>>,
}

impl CallsPage<'_> {
    /// How the other end of a chain is spoken of.
    fn end(&self) -> &'static str {
        if self.direction == Direction::Callers { "from" } else { "to" }
    }
}

/// What the lists of one tree have in common.
struct Tree<'a> {
    context: &'a Context,
    direction: Direction,
    /// Those of its address.
    params: Params,
}

impl<'a> Tree<'a> {
    fn address(&self, params: &Params) -> String {
        format!("{}/calls?{}", self.context.links.base, params.encode())
    }

    /// The list under the row `key`, which is that of `entity`.
    fn list(&self, entity: &Entity, key: &str, offset: usize) -> Result<CallList<'a>> {
        let Self { context, direction, .. } = *self;
        let query =
            CallQuery { direction, files: context.file_filter()?, offset, limit: LIST_ROWS };
        let found = context.engine.calls(std::slice::from_ref(entity), query, &context.budget)?;
        let rows =
            found.calls.into_iter().map(|call| self.row(call, key)).collect::<Result<_>>()?;
        let rest = |start| self.params.without("open").with("id", &entity.id).with("start", start);
        Ok(CallList {
            context,
            direction,
            rows,
            shortage: (!found.complete).then(|| context.shortage()),
            more: found.next_offset.map(|start| self.address(&rest(start))),
        })
    }

    fn row(&self, call: Call, above: &str) -> Result<Row<'a>> {
        let mut hasher = DefaultHasher::new();
        (above, &call.function.id).hash(&mut hasher);
        let key = format!("{:08x}", hasher.finish() as u32);
        let open =
            self.params.get("open").unwrap_or_default().split('.').filter(|key| !key.is_empty());
        let (own, mut others): (Vec<_>, Vec<_>) = open.partition(|other| *other == key);
        others.extend(own.is_empty().then_some(&key[..]));
        let toggle = format!("{}#{key}", self.address(&self.params.with("open", others.join("."))));
        let below = (!own.is_empty()).then(|| self.list(&call.function, &key, 0)).transpose()?;
        Ok(Row { call, key, toggle, below })
    }
}

/// The tree of the symbol `id`.
pub fn calls(context: &Context) -> Result<Response> {
    let Context { engine, params, budget, .. } = context;
    if params.get("open").is_some_and(|open| open.split('.').count() > OPEN_ROWS) {
        return Err(Error::bad_request(format!(
            "no more than {OPEN_ROWS} rows can be open; close some, or start from one of them"
        )));
    }
    let entities =
        engine.choices(&context.trees()?, SymbolQuery::Id(params.required("id")?), budget)?;
    let entity = &entities[0];
    let direction = params.parsed("show", "callers or callees")?.unwrap_or(Direction::Callers);
    let tree = Tree { context, direction, params: params.clone() };
    let tab = |direction| {
        (
            direction,
            tree.address(&params.only(&["tree", "id", "path", "tests"]).with("show", direction)),
        )
    };
    let mut frame = Frame::new(context, &entity.qualified);
    frame.pick(&entity.location.tree);
    render(&CallsPage {
        frame,
        entity,
        direction,
        tabs: [Direction::Callers, Direction::Callees].map(tab),
        params,
        chain: params
            .get("via")
            .map(|name| Ok::<_, Error>((name, chain(context, entity, direction, name)?)))
            .transpose()?,
        list: tree.list(entity, "", params.number("start")?.unwrap_or(0))?,
    })
}

/// The chain between `entity` and the likeliest function called `name`, if there is such a function.
fn chain(
    context: &Context,
    entity: &Entity,
    direction: Direction,
    name: &str,
) -> Result<Option<CallPath>> {
    let Context { engine, budget, .. } = context;
    let named =
        engine.symbols(&[engine.tree(&entity.location.tree)?], SymbolQuery::Name(name), budget)?;
    let Some(other) = named.iter().find(|other| other.kind.is_function()) else { return Ok(None) };
    let (from, to) =
        if direction == Direction::Callers { (other, entity) } else { (entity, other) };
    Ok(Some(engine.call_path(from, to, budget)?))
}

/// The callers of the function that the name at `at` means, as a piece of a page.
pub fn callers(context: &Context) -> Result<Response> {
    let resolution = context.engine.resolve(context.file()?, context.place()?, &context.budget)?;
    let direction = Direction::Callers;
    let Some(function) = resolution.entities.first() else {
        return render(&CallList {
            context,
            direction,
            rows: Vec::new(),
            shortage: None,
            more: None,
        });
    };
    let params = Params::default().with("tree", &function.location.tree).with("id", &function.id);
    render(&Tree { context, direction, params }.list(function, "", 0)?)
}
