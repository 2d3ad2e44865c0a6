//! The rules that a user adds in `concord.toml`.

use std::fs;

use super::defined;
use crate::support::Project;

const SOURCE: &str = r#"//- src/a.td
class Sensor<list<string> r> { list<string> Readings = r; }
def Roof : Sensor<["wind_speed"]>;
"#;
const TREE: &str = "[[tree]]\nname = 't'\ngit = 'src'\n";
const RULE: &str = r#"[[rule]]
class = "Sensor"
names = ["::station::{NAME}Sensor::read{Readings | camel}"]
kind = "method"
"#;

#[test]
fn a_rule_takes_effect_and_ends_with_no_change_to_the_source() {
    let project = Project::new(SOURCE);
    project.commit("src", "One");
    for (rule, expected) in [("", &[][..]), (RULE, &["t/a.td:2"]), ("", &[])] {
        assert_eq!(project.sync(&format!("{TREE}{rule}")).status, 0);
        assert_eq!(defined(&project, "RoofSensor::readWindSpeed"), expected);
    }
}

#[test]
fn a_repair_keeps_the_rules() {
    let project = Project::new(SOURCE);
    project.commit("src", "One");
    assert_eq!(project.sync(&format!("{TREE}{RULE}")).status, 0);
    fs::remove_dir_all(project.index_folder().join("terms")).unwrap();
    project.run(&["check", "--repair"]);
    assert_eq!(defined(&project, "readWindSpeed"), ["t/a.td:2"]);
}

#[test]
fn a_mistake_in_a_rule_is_told_with_its_line() {
    let project = Project::new(SOURCE);
    for (rest, cause) in [
        ("names = ['{NAME']", "a `{` is not closed"),
        ("names = ['{NAME|camel}']", "put spaces around `|` and `or`"),
        ("names = ['{NAME | shout}']", "\"shout\" is no filter"),
        ("names = ['{NAME | match (}']", "\"(\" is no regex"),
        ("names = ['a']\nkind = 'macro'", "a rule cannot make a macro"),
        ("names = ['a']\ntype = 'int'", "`bases` and `type` need a `kind`"),
        ("names = ['$statoin::{NAME}']", "`$statoin` is no term"),
        ("", "a rule needs `names`"),
    ] {
        let outcome = project.sync(&format!("{TREE}[[rule]]\nclass = 'Sensor'\n{rest}"));
        assert!(
            outcome.errors.contains(cause) && outcome.errors.contains('4'),
            "{}",
            outcome.errors
        );
    }
}
