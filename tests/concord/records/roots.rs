//! Which root a record is evaluated in, and which runs are shared.

use super::{record, route, rows, values};
use crate::support::Project;

#[test]
fn an_included_file_is_read_in_the_nearest_root_that_makes_the_record() {
    let site = Project::indexed(
        r#"//- t/lib/shared.td
def Always { int From = origin; }
#ifdef FAR
def Sometimes { int From = origin; }
#endif
//- t/lib/near.td
defvar origin = 1; include "shared.td" // Larger than the other root, so only nearness tells.
//- t/other/far.td
#define FAR
defvar origin = 2; include "lib/shared.td"
//- t/lib/test/check.td
defvar origin = 3; include "lib/near.td"
"#,
    )
    .site();
    for (name, root, from) in
        [("Always", "lib/near.td", "From 1"), ("Sometimes", "other/far.td", "From 2")]
    {
        let found = record(&site, name);
        assert_eq!((found["root"].as_str().unwrap(), values(&found)), (root, vec![from.into()]));
    }
}

#[test]
fn trees_share_a_run_only_if_all_its_files_agree() {
    let tree = |name: &str, size: u32| {
        format!(
            "//- {name}/a.td\ninclude \"b.td\"\ndef A : B;\n//- {name}/b.td\nclass B {{ int Size = {size}; }}\n"
        )
    };
    let site = Project::indexed(&[tree("t", 1), tree("u", 1), tree("v", 2)].concat()).site();
    for (tree, expected) in [("t", "1 t b.td"), ("u", "1 u b.td"), ("v", "2 v b.td")] {
        let found = site.api(&route(&site, tree, "A"));
        assert_eq!(rows(&found["fields"], &["/value", "/site/tree", "/site/path"]), [expected]);
    }
}

#[test]
fn a_file_of_any_name_may_be_included() {
    let site = Project::indexed(
        "//- t/a.td\nclass B { int Size = 4; }\ninclude \"b.inc\"\n//- t/b.inc\ninclude \"c.inc\"\n//- t/c.inc\ndef A : B;\n",
    )
    .site();
    assert_eq!(values(&record(&site, "A")), ["Size 4"]);
}

#[test]
fn files_that_include_each_other_are_evaluated() {
    let site = Project::indexed(
        "//- t/a.td\ninclude \"b.td\"\ndef A { int Size = 4; }\n//- t/b.td\ninclude \"a.td\"\n",
    )
    .site();
    assert_eq!(values(&record(&site, "A")), ["Size 4"]);
}
