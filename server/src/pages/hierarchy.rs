//! Draws a class among its ancestors and its direct descendants, from left to right.

use askama::Template;
use concord_engine::Hierarchy;
use concord_engine::limits::HIERARCHY_CLASSES;
use itertools::Itertools;

use crate::context::Context;

/// In pixels: of a letter, between columns, and from row to row.
const LETTER: usize = 8;
const GAP: usize = 36;
const ROW: usize = 28;

/// A hierarchy as SVG, with a column for each level.
#[derive(Template, Default)]
#[template(path = "hierarchy.html")]
pub struct Picture {
    nodes: Vec<Node>,
    /// Each from a base's node to that of a class which derives from it.
    edges: Vec<(usize, usize)>,
    width: usize,
    height: usize,
}

struct Node {
    class: usize,
    label: String,
    /// `None` for the class itself, and for the count of those that are left out.
    address: Option<String>,
    x: usize,
    y: usize,
    width: usize,
}

impl Picture {
    /// `None` if the class has no relatives.
    pub fn new(context: &Context, hierarchy: &Hierarchy) -> Option<Self> {
        // The last row of a long column counts the classes that are left out.
        let rows = |level: &Vec<usize>| level.len().min(HIERARCHY_CLASSES + 1);
        let height = ROW * hierarchy.levels.iter().map(rows).max()?;
        let mut picture = Self { height, ..Self::default() };
        for level in &hierarchy.levels {
            let label = |row: usize| match row {
                HIERARCHY_CLASSES => format!("{} more", level.len() - row),
                _ => hierarchy.classes[level[row]].name.to_string(),
            };
            let labels = (0..rows(level)).map(label).collect_vec();
            let width = LETTER * (2 + labels.iter().map(|label| label.chars().count()).max()?);
            let (x, top) = (picture.width + 1, (height - ROW * rows(level)) / 2 + 3);
            for (row, (&class, label)) in level.iter().zip(labels).enumerate() {
                let is_link = row < HIERARCHY_CLASSES && class != Hierarchy::OWN;
                let address = is_link.then(|| context.click(&hierarchy.classes[class].location));
                picture.nodes.push(Node { class, label, address, x, y: top + ROW * row, width });
            }
            picture.width += width + GAP;
        }
        let node = |class| picture.nodes.iter().position(|node| node.class == class);
        picture.edges = hierarchy
            .edges
            .iter()
            .filter_map(|&(base, child)| node(base).zip(node(child)))
            .collect();
        (picture.nodes.len() > 1).then_some(picture)
    }

    fn curve(&self, &(base, child): &(usize, usize)) -> String {
        let (base, child) = (&self.nodes[base], &self.nodes[child]);
        let (start, middle) = (base.x + base.width, (base.x + base.width).midpoint(child.x));
        format!(
            "M{start} {0}C{middle} {0} {middle} {1} {2} {1}",
            base.y + 11,
            child.y + 11,
            child.x
        )
    }
}
