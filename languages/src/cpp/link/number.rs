//! The integers of an `#if`: their literals and their arithmetic.

/// 64 bits, signed or not, as `intmax_t` and `uintmax_t` are.
#[derive(Clone, Copy)]
pub struct Number {
    /// `None` after a division by zero, which is an error only if the result depends on it.
    bits: Option<i64>,
    is_unsigned: bool,
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self { bits: Some(value), is_unsigned: false }
    }
}

impl From<bool> for Number {
    fn from(value: bool) -> Self {
        i64::from(value).into()
    }
}

impl Number {
    /// The value of an integer or a character literal.
    pub fn parse(literal: &str) -> Option<Self> {
        if let Some((prefix, body)) =
            literal.strip_suffix('\'').and_then(|rest| rest.split_once('\''))
        {
            return character(prefix, body);
        }
        let literal = literal.replace('\'', "").to_ascii_lowercase();
        let digits = literal.trim_end_matches(['u', 'l', 'z']);
        let value = match digits.as_bytes() {
            [b'0', b'x', ..] => u64::from_str_radix(&digits[2..], 16),
            [b'0', b'b', ..] => u64::from_str_radix(&digits[2..], 2),
            [b'0', ..] => u64::from_str_radix(digits, 8),
            _ => digits.parse(),
        };
        let bits = value.ok()?.cast_signed();
        Some(Self { bits: Some(bits), is_unsigned: bits < 0 || literal.contains('u') })
    }

    /// Whether it is other than zero, if it has a value.
    pub fn truth(self) -> Option<bool> {
        self.bits.map(|bits| bits != 0)
    }

    fn of_truth(truth: Option<bool>) -> Self {
        Self { bits: truth.map(i64::from), is_unsigned: false }
    }

    /// The result of one of `! ~ - +`.
    pub fn unary(self, operator: &str) -> Self {
        match operator {
            "!" => Self::of_truth(self.truth().map(|truth| !truth)),
            "~" => Self { bits: self.bits.map(|bits| !bits), ..self },
            "-" => Self { bits: self.bits.map(i64::wrapping_neg), ..self },
            _ => self,
        }
    }

    /// `self ? then : otherwise`, which is unsigned if either arm is.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        let bits = self.truth().and_then(|truth| if truth { then.bits } else { otherwise.bits });
        Self { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned }
    }

    /// The result of `self operator right`. What overflows wraps around.
    pub fn binary(self, operator: &str, right: Self) -> Self {
        let is_unsigned = match operator {
            "&&" => return self.choose(Self::of_truth(right.truth()), false.into()),
            "||" => return self.choose(true.into(), Self::of_truth(right.truth())),
            "," => return Self { bits: self.bits.and(right.bits), ..right },
            "<<" | ">>" => self.is_unsigned,
            _ => self.is_unsigned || right.is_unsigned,
        };
        let is_comparison = matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=");
        let operands = self.widened(is_unsigned).zip(match operator {
            "<<" | ">>" => right.widened(right.is_unsigned),
            _ => right.widened(is_unsigned),
        });
        let result = operands.and_then(|(left, right)| compute(left, operator, right));
        Self { bits: result.map(|wide| wide as i64), is_unsigned: is_unsigned && !is_comparison }
    }

    /// Its value in a type that holds both signed and unsigned ones.
    fn widened(self, as_unsigned: bool) -> Option<i128> {
        self.bits.map(|bits| if as_unsigned { bits.cast_unsigned().into() } else { bits.into() })
    }
}

fn compute(left: i128, operator: &str, right: i128) -> Option<i128> {
    let places = right.abs().min(i64::BITS.into());
    Some(match operator {
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "+" => left + right,
        "-" => left - right,
        // As in GCC, a negative count shifts the other way.
        "<<" | ">>" if (operator == "<<") == (right >= 0) => left << places,
        "<<" | ">>" => left >> places,
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "&" => left & right,
        "^" => left ^ right,
        "|" => left | right,
        _ => return None,
    })
}

/// The value of a character literal, where `char` is signed and `wchar_t` is an `int`.
fn character(prefix: &str, mut body: &str) -> Option<Number> {
    let mut units = Vec::new();
    while !body.is_empty() {
        let (code, is_unicode) = next_character(&mut body)?;
        if is_unicode && prefix.is_empty() {
            units.extend(char::from_u32(code)?.to_string().bytes().map(u32::from));
        } else {
            units.push(code);
        }
    }
    let value = match (prefix, &units[..]) {
        ("", &[unit]) => (unit as i8).into(),
        ("", [_, ..]) => {
            units.iter().fold(0, |all, unit| (all << 8) | (unit & 0xff)).cast_signed().into()
        }
        ("L", &[unit]) => unit.cast_signed().into(),
        (_, &[unit]) => unit.into(),
        _ => return None,
    };
    Some(Number { bits: Some(value), is_unsigned: prefix.starts_with(['u', 'U']) })
}

/// Takes a character or an escape from `text`. It gives a code point, or else one unit of code.
fn next_character(text: &mut &str) -> Option<(u32, bool)> {
    let mut characters = text.chars();
    let first = characters.next()?;
    let escaped = if first == '\\' { characters.next() } else { None };
    let (digits, radix, most) = match escaped {
        Some('0'..='7') => (&text[1..], 8, 3),
        Some('x') => (characters.as_str(), 16, usize::MAX),
        Some('u') => (characters.as_str(), 16, 4),
        Some('U') => (characters.as_str(), 16, 8),
        _ => {
            *text = characters.as_str();
            return Some((escaped.map_or(first, simple_escape).into(), true));
        }
    };
    let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    *text = &digits[length..];
    Some((u32::from_str_radix(&digits[..length], radix).ok()?, matches!(escaped, Some('u' | 'U'))))
}

fn simple_escape(letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => other,
    }
}
