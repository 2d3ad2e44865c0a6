//! The number that stands for each variant of the model's enums, in records and in terms.
//!
//! A new variant takes the next free number, wherever it stands in its enum. A record's field is
//! stored as its code by `#[serde(with = "codes")]`.

use concord_model::{IncludePlace, Kind, NoteKind, Occurrence, Role};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

/// An enum that is stored as one byte.
pub trait Coded: Copy {
    /// The byte that stands for it.
    fn code(self) -> u8;
    /// `None` if no variant has `code`.
    fn from_code(code: u8) -> Option<Self>;
}

macro_rules! codes {
    ($Enum:ident: $($Variant:ident = $code:literal,)*) => {
        impl Coded for $Enum {
            fn code(self) -> u8 {
                match self { $(Self::$Variant => $code,)* }
            }

            fn from_code(code: u8) -> Option<Self> {
                match code { $($code => Some(Self::$Variant),)* _ => None }
            }
        }
    };
}

codes! { Kind:
    Function = 0, Method = 1, Class = 2, Struct = 3, Union = 4, Enum = 5, Enumerator = 6, Field = 7,
    Variable = 8, Typedef = 9, Macro = 10, Namespace = 11, Concept = 12, Record = 13,
    Multiclass = 14, Defm = 15, Defset = 16, Type = 17, Metadata = 18, Using = 19, Label = 20,
    Interface = 21,
}
codes! { Role: Definition = 0, Declaration = 1, Lookup = 2, }
codes! { Occurrence: Prose = 0, Reference = 1, Definition = 2, }
codes! { IncludePlace: Top = 0, Scope = 1, Code = 2, }
codes! { NoteKind: Unreadable = 0, Skipped = 1, PartlyAnalysed = 2, ReplacedBytes = 3, Binary = 4, }

/// Writes `value` as its code.
pub fn serialize<S: Serializer>(value: &impl Coded, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_u8(value.code())
}

/// Reads a code, and fails if it is unknown.
pub fn deserialize<'de, T: Coded, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    T::from_code(u8::deserialize(input)?).ok_or_else(|| D::Error::custom("unknown code"))
}
