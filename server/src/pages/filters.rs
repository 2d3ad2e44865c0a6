//! How numbers and dates read on pages.

use askama::Values;
use itertools::Itertools;
use jiff::Timestamp;

/// `146,208`.
pub fn with_commas(number: usize) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// The same, as a filter.
#[askama::filter_fn]
pub fn count(number: &usize, _: &dyn Values) -> askama::Result<String> {
    Ok(with_commas(*number))
}

/// `1.5 MB`.
#[askama::filter_fn]
pub fn size(bytes: &u64, _: &dyn Values) -> askama::Result<String> {
    Ok(bytesize::ByteSize(*bytes).display().si().to_string())
}

/// `01-May-2024`, as OpenGrok writes it.
#[askama::filter_fn]
pub fn date(time: &Timestamp, _: &dyn Values) -> askama::Result<String> {
    Ok(time.strftime("%d-%b-%Y").to_string())
}

/// `3 days ago`.
#[askama::filter_fn]
pub fn age(time: &Timestamp, _: &dyn Values) -> askama::Result<String> {
    let seconds = Timestamp::now().as_second() - time.as_second();
    let units = [
        (365 * 86_400, "year"),
        (30 * 86_400, "month"),
        (86_400, "day"),
        (3600, "hour"),
        (60, "minute"),
    ];
    let Some((length, unit)) = units.into_iter().find(|&(length, _)| seconds >= length) else {
        return Ok("just now".into());
    };
    Ok(format!("{} {unit}{} ago", seconds / length, if seconds < 2 * length { "" } else { "s" }))
}

/// An error's message, which is in lower case, as a sentence.
#[askama::filter_fn]
pub fn sentence(message: &str, _: &dyn Values) -> askama::Result<String> {
    let (first, rest) = message.split_at(message.ceil_char_boundary(1));
    // A name, a path or a parameter keeps its case.
    let is_prose =
        message.split(' ').next().is_some_and(|word| word.chars().all(char::is_lowercase));
    let first = if is_prose { first.to_uppercase() } else { first.into() };
    Ok(format!("{first}{rest}{}", if message.ends_with('.') { "" } else { "." }))
}
