//! A folder's README as HTML that can run nothing and load nothing.

use concord_engine::File;
use concord_engine::{Content, FileExt};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::error::Result;

/// A larger one is only listed.
const README_BYTES: u64 = 256 << 10;

/// Whether `file` is a README that can be shown.
pub fn is_readme(file: &File) -> bool {
    let stem = file.name().split('.').next().unwrap_or_default();
    stem.eq_ignore_ascii_case("readme")
        && file.size() <= README_BYTES
        && !file.is_binary()
        && !file.language().is_pointer()
}

/// Whether it is rendered, and not shown as it stands.
pub fn is_markdown(file: &File) -> bool {
    file.language().profile().content == Content::Markdown
}

fn is_harmless(address: &str) -> bool {
    let scheme = address.split(['/', '?', '#']).next().and_then(|start| start.split_once(':'));
    scheme.is_none_or(|(scheme, _)| matches!(scheme, "http" | "https" | "mailto"))
}

/// The page has its own first heading.
fn demoted(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(level)
}

/// Markdown is rendered, and any other text is shown as it stands.
pub fn render(file: File) -> Result<String> {
    let (text, mut out) = (file.open()?.text()?, String::new());
    if !is_markdown(&file) {
        let events = [
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::Text(text.as_str().into()),
            Event::End(TagEnd::CodeBlock),
        ];
        html::push_html(&mut out, events.into_iter());
        return Ok(out);
    }
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
        .map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(
                Tag::Link { link_type, dest_url, title, id }
                | Tag::Image { link_type, dest_url, title, id },
            ) => Event::Start(Tag::Link {
                link_type,
                dest_url: if is_harmless(&dest_url) { dest_url } else { "".into() },
                title,
                id,
            }),
            Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
            Event::Start(Tag::Heading { level, .. }) => Event::Start(Tag::Heading {
                level: demoted(level),
                id: None,
                classes: Vec::new(),
                attrs: Vec::new(),
            }),
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(demoted(level))),
            event => event,
        });
    html::push_html(&mut out, events);
    Ok(out)
}
