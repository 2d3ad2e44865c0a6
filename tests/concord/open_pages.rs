//! A page that stays open while the index changes never shows or means another content.

use regex::Regex;

use crate::support::Project;

fn captured(pattern: &str, text: &str) -> String {
    Regex::new(pattern).unwrap().captures(text).unwrap()[1]
        .replace("&amp;", "&")
        .replace("&#38;", "&")
}

#[test]
fn a_link_is_refused_once_its_file_has_changed() {
    let project = Project::indexed("//- t/a.c\nint a, b;\nint c = a;\n//- t/b.c\nint d;\n");
    let link = captured(r#"href="(\?at=2\.9[^"]*)""#, project.site().get("/xref/t/a.c").text());
    let version = captured("(v=.*)", &link);
    let addresses = [
        format!("/xref/t/a.c{link}"),
        format!("/callers/t/a.c{link}"),
        format!("/xref/t/a.c?lines=1&{version}"),
        format!("/api/v2/resolve?tree=t&path=a.c&line=2&column=9&{version}"),
        format!("/api/v2/hits?tree=t&path=a.c&q=a&{version}"),
        format!("/api/v2/outline?tree=t&path=a.c&{version}"),
    ];
    let statuses_after = |path, text| {
        project.write(path, text);
        project.index();
        let site = project.site();
        addresses.each_ref().map(|address| site.get(address).status)
    };
    assert_eq!(statuses_after("t/b.c", "int e;\n"), [303, 200, 200, 200, 200, 200]);
    assert_eq!(statuses_after("t/a.c", "int a, b;\nint c = b;\n"), [409; 6]);
    assert!(project.site().get(&addresses[0]).text().contains("Go to the file as it is now"));
}

#[test]
fn a_long_file_of_a_mirror_goes_on_loading_after_a_sync() {
    let project = Project::new("");
    let publish = |word: &str| {
        project.write("origin/a.txt", format!("{word}\n").repeat(4000));
        project.commit("origin", word);
        assert_eq!(project.sync("[[tree]]\nname = 't'\ngit = 'origin'\n").status, 0);
    };
    publish("before");
    let query = captured(r#"data-query="([^"]*)""#, project.site().get("/xref/t/a.txt").text());
    publish("after");
    let chunk = project.site().get(&format!("/xref/t/a.txt?lines=3801&{query}"));
    assert!(chunk.text().starts_with("<pre><a class=\"l\" name=\"3801\""), "{}", chunk.text());
    assert_eq!(chunk.text().matches("before").count(), 200);
}
