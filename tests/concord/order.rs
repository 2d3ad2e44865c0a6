//! The order of versions, and which of them leads.

use concord_engine::{Budget, Engine, SymbolQuery};
use concord_search::Fold;
use itertools::Itertools;

use crate::support::Project;

const TEXT: &str = "int area() { return 1; }\n";

fn project(trees: &str) -> Project {
    let project = Project::new("");
    trees.split(' ').for_each(|tree| project.write(&format!("{tree}/a.c"), TEXT));
    project.index();
    project
}

/// The tree that comes first in a search, in `def`, in the file finder and for a symbol's page.
fn leaders(project: &Project) -> [String; 4] {
    let engine = Engine::open(&project.index_folder()).unwrap();
    let trees = engine.trees_named(&[]).unwrap();
    let choices = engine.choices(&trees, SymbolQuery::Name("area"), &Budget::default()).unwrap();
    [
        project.rows("area", Fold::Similar)[0].tree.clone(),
        project.run(&["def", "area"]).out.split('/').next().unwrap().into(),
        engine.find_files("a.c", &trees, 1)[0].tree.name.clone(),
        choices[0].location.tree.to_string(),
    ]
}

#[test]
fn the_newest_version_leads() {
    let project = project("geo-1.9 geo-1.10 geo-1.10-rc1");
    assert_eq!(leaders(&project), ["geo-1.10"; 4]);
    let copies = project.rows("area", Fold::Similar).remove(0).copies;
    assert_eq!(copies.iter().map(|copy| &copy.tree).join(" "), "geo-1.10-rc1 geo-1.9");
}

#[test]
fn a_branch_leads_its_tags_unless_the_configuration_names_a_default() {
    let project = Project::new("");
    project.write("origin/a.c", TEXT);
    project.commit("origin", "First");
    project.git("origin", "tag v1");
    project.git("origin", "tag v2");
    let config = "[[tree]]\nname = 'geo'\ngit = 'origin'\nrefs = ['trunk', 'v*']\n";
    project.sync(config);
    assert_eq!(leaders(&project), ["geo@trunk"; 4]);

    let generation = project.engine().snapshot().generation();
    project.sync(&format!("{config}default = 'v1'"));
    assert_eq!(leaders(&project), ["geo@v1"; 4]);
    assert!(project.engine().snapshot().generation() > generation);

    let said = project.sync(&format!("{config}default = 'v3'"));
    assert!((said.out + &said.errors).contains("`default` names \"v3\", which is none of its"));
    assert_eq!(leaders(&project), ["geo@trunk"; 4]);
}

#[test]
fn ancestry_comes_before_numbers_even_through_a_hidden_tree() {
    let project = Project::new("");
    let commit = |name: &str| {
        project.write("origin/a.c", name);
        project.commit("origin", name);
        project.git("origin", &format!("tag {name}"));
    };
    ["v2019", "v1", "v2"].into_iter().for_each(commit);
    project.git("origin", "checkout -q -b side v1");
    commit("v1.1");
    project.git("origin", "checkout -q -b fix-0 v2");
    commit("last");
    let config = |refs| format!("[[tree]]\nname = 'geo'\ngit = 'origin'\nrefs = [{refs}]");
    let order = |engine: &Engine| {
        let standings = engine.trees().iter().map(|tree| &tree.standing);
        standings.sorted_by_key(|it| it.position).map(|it| &it.version).join(" ")
    };
    // The trees that stay as they are must learn of the one that comes before them.
    project.sync(&config("'v?', 'v1.1', 'fix*'"));
    project.sync(&config("'v*', 'fix*'"));
    let engine = Engine::open(&project.index_folder()).unwrap();
    assert_eq!(order(&engine), "v2019 v1 v1.1 v2 fix-0");
    let some = engine.restricted(|tree| !["geo@v1", "geo@v2"].contains(&&tree.name[..]));
    assert_eq!(order(&some), "v2019 fix-0 v1.1");
}

#[test]
fn a_symbol_is_compared_only_within_its_family() {
    let project = project("geo-1.1-rc1 geo-1.1 maps");
    let (engine, budget) = (Engine::open(&project.index_folder()).unwrap(), Budget::default());
    let trees = engine.trees_named(&[]).unwrap();
    let id = &engine.symbols(&trees, SymbolQuery::Name("area"), &budget).unwrap()[0].id;
    let versions = engine.versions(id, &budget).unwrap();
    let shown = versions.iter().map(|one| format!("{} {}", one.tree.name, one.change)).join(", ");
    assert_eq!(shown, "geo-1.1-rc1 first, geo-1.1 same, maps first");
}

#[test]
fn a_folded_row_names_its_versions_as_ranges() {
    let project = project("geo-9 geo-10 geo-11 geo-12 geo-13 geo-14 geo-19 maps");
    project.write("geo-12/a.c", "");
    project.index();
    let page = project.site().get("/search?q=return");
    assert!(
        page.text()
            .contains("6 more copies have the same hits · geo 9–11, 13–14, 19; maps</summary>")
    );
}
