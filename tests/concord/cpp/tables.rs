//! Long lists, whose rows are dropped as they are read unless they may declare something.

use super::check;
use crate::support::Project;

/// A hundred rows, in which `@` is the row's number.
fn rows(row: &str) -> String {
    (0..100).map(|n| row.replace('@', &n.to_string())).collect()
}

#[test]
fn a_long_list_of_names_is_no_table() {
    let source = format!(
        "enum {{ {} «e»last_enumerator, end }}; int {} *«p»last_pointer, more;
         enum [[deprecated]] {{ {} «d»deprecated, gone }};
         int sum = ‹e›last_enumerator + *‹p›last_pointer + ‹d›deprecated;",
        rows("e@ = @,"),
        rows("*p@,"),
        rows("d@,"),
    );
    check(&source);
}

#[test]
fn a_name_deep_in_a_table_resolves() {
    let rows = rows("{ .id = @ },\n");
    check(&format!(
        "struct Row {{ int «id»id; }}; int «n»n;
         Row «t»table[] = {{ {rows} {{ .‹id›id = ‹n›n }}, {rows} }}, «o»other;
         int size = sizeof ‹t›table + sizeof ‹o›other;"
    ));
}

#[test]
fn an_initialiser_with_two_heads_hides_nothing_after_it() {
    check(&format!(
        "#if A\nint table[] = {{\n#else\nlong table[] = {{\n#endif\n{} }};
         enum {{ {} «e»last, end }}; int n = ‹e›last;",
        rows("@,"),
        rows("e@,"),
    ));
}

#[test]
fn symbols_that_repeat_a_huge_name_cost_only_their_file() {
    let (huge, names) = ("n".repeat(2 << 20), rows("a@, b@, c@,"));
    let project = Project::new(&format!(
        "//- t/scope.cpp\nnamespace {huge} {{ enum {{ {names} }}; }}
         //- t/type.cpp\n{huge} {names} last;
         //- t/z.cpp\nint sound;"
    ));
    let notes = project.index().trees.remove(0).notes;
    assert_eq!(notes.len(), 2);
    for note in notes {
        assert!(note.to_string().contains("symbols were not read, since they take more than"));
    }
    assert_eq!(project.hits("defs:sound"), ["t/z.cpp:1"]);
}
