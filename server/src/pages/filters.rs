//! How numbers and dates read on pages.

use askama::Values;
use itertools::Itertools;
use jiff::Timestamp;

/// `146,208`.
#[askama::filter_fn]
pub fn count(number: &usize, _: &dyn Values) -> askama::Result<String> {
    Ok(number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(","))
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
