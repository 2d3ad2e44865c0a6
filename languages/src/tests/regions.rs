//! Comments and strings, on marked source.

use crate::syntax::RegionKind;
use crate::table::Language;

/// `marked` has each comment in `«»` and each string in `‹›`.
#[track_caller]
fn check(language: Language, marked: &str) {
    let mut text = marked.replace(['«', '»', '‹', '›'], "");
    for region in language.syntax().regions(&text.clone()).collect::<Vec<_>>().into_iter().rev() {
        let is_comment = region.kind == RegionKind::Comment;
        text.insert(region.range.end, if is_comment { '»' } else { '›' });
        text.insert(region.range.start, if is_comment { '«' } else { '‹' });
    }
    assert_eq!(text, marked);
}

#[test]
fn cpp() {
    check(Language::Cpp, "a «/* \"b */» ‹\"c\\\" // d\"› «// e\\\n f»\n g ‹'\"'›");
    check(Language::Cpp, "x = 0xFF'AB'CD + u8‹'a'› + 1'000; «//»");
    check(Language::Cpp, "R‹\"ir( )\" /* \n)ir\"›; FOOR‹\"(\"›;");
    check(Language::Cpp, "# include ‹<a//b.h>›\nv<int> w;\n#error don‹'t›\nint x;");
    check(Language::Cpp, "‹\"é\\é\"› «/* open\n»");
}

#[test]
fn tablegen_comments_nest() {
    check(Language::TableGen, "«/* a /* b */ c */» ‹[{ \" }]› d «// e\\»\nf");
}

#[test]
fn ir_strings_have_no_escapes() {
    check(Language::Llvm, "c‹\"a;\\\"› «; \"b»\n");
}

#[test]
fn shell_comments_follow_a_space() {
    check(Language::Shell, "echo $# «# count»");
}
