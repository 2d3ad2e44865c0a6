//! A class among its ancestors and its direct descendants, drawn from left to right.

use askama::Template;
use concord_search::xref::Decl;
use itertools::Itertools;

use crate::context::Context;
use crate::error::Result;

const MOST_LEVELS: usize = 6;
const MOST_ROWS: usize = 12;
/// In pixels: of a letter, between columns, and from row to row.
const LETTER: usize = 8;
const GAP: usize = 36;
const ROW: usize = 28;

#[derive(Template, Default)]
#[template(path = "hierarchy.html")]
pub struct Hierarchy {
    boxes: Vec<Box>,
    /// Each from a base to a class that derives from it.
    edges: Vec<(usize, usize)>,
    width: usize,
    height: usize,
}

struct Box {
    label: String,
    /// `None` for the class itself, and for the count of those that are left out.
    address: Option<String>,
    is_own: bool,
    x: usize,
    y: usize,
    width: usize,
}

impl Hierarchy {
    pub fn new(context: &Context, class: &Decl, derived: &[Decl]) -> Result<Option<Self>> {
        let engine = &context.engine;
        let (mut columns, mut links) = (
            vec![derived.to_vec(), vec![class.clone()]],
            derived.iter().map(|child| (class.clone(), child.clone())).collect_vec(),
        );
        while let Some(last) =
            columns.last().filter(|last| !last.is_empty() && columns.len() < MOST_LEVELS + 2)
        {
            let start = links.len();
            for child in last.iter().take(MOST_ROWS) {
                links.extend(engine.bases(child)?.into_iter().map(|base| (base, child.clone())));
            }
            let bases = links[start..].iter().map(|(base, _)| base.clone()).unique();
            columns.push(bases.filter(|base| !columns.iter().flatten().contains(base)).collect());
        }
        let rows = |column: &Vec<Decl>| column.len().min(MOST_ROWS + 1);
        let mut picture =
            Self { height: ROW * columns.iter().map(rows).max().unwrap_or(1), ..Self::default() };
        let mut drawn = Vec::new();
        for column in columns.iter().rev().filter(|column| !column.is_empty()) {
            let label = |(row, decl): (usize, &Decl)| {
                if row < MOST_ROWS {
                    decl.name.to_string()
                } else {
                    format!("{} more", column.len() - row)
                }
            };
            let labels = column.iter().take(rows(column)).enumerate().map(label).collect_vec();
            let (x, width) = (
                picture.width + 1,
                LETTER * (2 + labels.iter().map(|label| label.chars().count()).max().unwrap_or(0)),
            );
            for (row, (decl, label)) in column.iter().zip(labels).enumerate() {
                let address = (row < MOST_ROWS && decl != class)
                    .then(|| context.links.page_of(engine.snapshot().file(decl.file()), decl));
                picture.boxes.push(Box {
                    label,
                    address,
                    is_own: decl == class,
                    x,
                    y: (picture.height - ROW * rows(column)) / 2 + ROW * row + 3,
                    width,
                });
                drawn.push(decl);
            }
            picture.width += width + GAP;
        }
        let place = |decl| drawn.iter().position(|&other| other == decl);
        picture.edges =
            links.iter().filter_map(|(base, child)| place(base).zip(place(child))).collect();
        Ok(Some(picture).filter(|picture| picture.boxes.len() > 1))
    }

    fn curve(&self, &(base, child): &(usize, usize)) -> String {
        let (base, child) = (&self.boxes[base], &self.boxes[child]);
        let (start, middle) = (base.x + base.width, (base.x + base.width).midpoint(child.x));
        format!(
            "M{start} {0}C{middle} {0} {middle} {1} {2} {1}",
            base.y + 11,
            child.y + 11,
            child.x
        )
    }
}
