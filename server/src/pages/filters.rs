//! How numbers and dates read on pages.

use askama::Values;
use itertools::Itertools;
use jiff::Timestamp;

/// `146,208`.
#[askama::filter_fn]
pub fn count(number: &usize, _: &dyn Values) -> askama::Result<String> {
    Ok(number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(","))
}

#[askama::filter_fn]
pub fn size(bytes: &u64, _: &dyn Values) -> askama::Result<String> {
    Ok(bytesize::ByteSize(*bytes).display().si().to_string())
}

#[askama::filter_fn]
pub fn date(time: &Timestamp, _: &dyn Values) -> askama::Result<String> {
    Ok(time.strftime("%d-%b-%Y").to_string())
}
