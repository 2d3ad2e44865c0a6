//! The types of literals.

use super::builtin::Builtin;
use super::ty::{Base, Ty};
use crate::cpp::parse::Marks;

/// The type of a number, a character or a string. That of `10ms` is not known.
pub fn literal_type(text: &str) -> Ty {
    let prefix = text.find(['"', '\'']).filter(|_| !text.starts_with(|c: char| c.is_ascii_digit()));
    let Some(quote) = prefix else { return number_type(text) };
    let character = match text[..quote].trim_end_matches('R') {
        "L" => Builtin::WideChar,
        "u" => Builtin::Char16,
        "U" => Builtin::Char32,
        _ => Builtin::Char,
    };
    let array = Marks { pointers: 1, consts: 1, is_array: true, ..Marks::default() };
    if text.ends_with('"') { Ty::from(character).marked(array).lvalue() } else { character.into() }
}

fn number_type(text: &str) -> Ty {
    let text = text.to_ascii_lowercase().replace('\'', "");
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (&text[..], if text.starts_with('0') { 8 } else { 10 }),
    };
    if text.contains('.')
        || (radix <= 10 && digits.trim_start_matches(char::is_numeric).starts_with('e'))
    {
        return match text.chars().last() {
            Some('f') => Builtin::Float,
            Some('l') => Builtin::LongDouble,
            _ => Builtin::Double,
        }
        .into();
    }
    let (digits, suffix) =
        digits.split_at(digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len()));
    let value = u64::from_str_radix(digits, radix).unwrap_or(u64::MAX);
    let fits_unsigned = u32::try_from(value).is_ok();
    match suffix {
        "" if let Ok(value) = i32::try_from(value) => return Base::Number(value).into(),
        "" if fits_unsigned && radix != 10 => Builtin::Unsigned,
        "u" if fits_unsigned => Builtin::Unsigned,
        "" | "l" if i64::try_from(value).is_ok() => Builtin::Long,
        "" | "l" | "u" | "ul" | "lu" => Builtin::UnsignedLong,
        "ll" => Builtin::LongLong,
        "ull" | "llu" => Builtin::UnsignedLongLong,
        _ => return Ty::default(),
    }
    .into()
}
