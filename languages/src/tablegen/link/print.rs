//! Writes values as `llvm-tblgen` prints them.

use std::ops::Range;

use super::evaluator::Evaluator;
use super::fault::{Outcome, fault};
use super::values::{ANONYMOUS, Binding, Bit, DagPart, Record, Value};

/// The arguments of `Class<arguments>` are left out where it stands within this many others.
const SPELLED_INSTANCES: usize = 3;

/// What a text is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It is the value of `!repr`.
    Repr,
    /// A person reads it. It may take this many bytes.
    Reader(usize),
}

/// The text of a value, as far as it is written.
pub struct Printed<'a> {
    pub text: String,
    /// Where it names records.
    pub records: Vec<(Range<usize>, &'a Record<'a>)>,
    purpose: Purpose,
    open_instances: usize,
}

impl<'a> Evaluator<'a> {
    /// `!repr`.
    pub fn repr(&mut self, value: Value<'a>) -> Outcome<&'a str> {
        let printed = self.printed(value, Purpose::Repr)?;
        Ok(self.arena.string(&printed.text)?)
    }

    /// `value` as it stands within a printed record.
    pub fn printed(&mut self, value: Value<'a>, purpose: Purpose) -> Outcome<Printed<'a>> {
        let mut out =
            Printed { text: String::new(), records: Vec::new(), purpose, open_instances: 0 };
        self.print(value, &mut out)?;
        Ok(out)
    }

    fn write(&self, pieces: &[&str], out: &mut Printed) -> Outcome<()> {
        for piece in pieces {
            self.arena.hold(piece.len())?;
            match out.purpose {
                Purpose::Repr => out.text.push_str(piece),
                Purpose::Reader(room) if out.text.len() + piece.len() > room => {
                    return fault("its text is too long to show");
                }
                Purpose::Reader(_) => push_without_numbers(piece, &mut out.text),
            }
        }
        Ok(())
    }

    fn print(&mut self, value: Value<'a>, out: &mut Printed<'a>) -> Outcome<()> {
        self.nested(|this| match value {
            Value::Unset => this.write(&["?"], out),
            Value::Int(number) => this.write(&[&number.to_string()], out),
            Value::Str(text) => this.write(&["\"", text, "\""], out),
            Value::Code(text) => this.write(&["[{", text, "}]"], out),
            Value::Bits(bits) => {
                this.print_each(["{ ", " }"], bits.each.iter().rev(), out, |this, &bit, out| {
                    this.write(&[&bit.to_string()], out)
                })
            }
            Value::List(items) => {
                this.print_each(["[", "]"], items, out, |this, &item, out| this.print(item, out))
            }
            Value::Dag(parts) => this.print_dag(parts, out),
            Value::Record(record) => this.print_record(record, out),
        })
    }

    fn print_each<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        out: &mut Printed<'a>,
        print: impl Fn(&mut Self, T, &mut Printed<'a>) -> Outcome<()>,
    ) -> Outcome<()> {
        self.write(&[open], out)?;
        for (index, item) in items.into_iter().enumerate() {
            self.arena.work(1)?;
            self.write(&[if index > 0 { ", " } else { "" }], out)?;
            print(self, item, out)?;
        }
        self.write(&[close], out)
    }

    fn print_dag(&mut self, parts: &[DagPart<'a>], out: &mut Printed<'a>) -> Outcome<()> {
        self.write(&["("], out)?;
        self.print(parts[0].value, out)?;
        if let Some(name) = parts[0].name {
            // LLVM 19 prints an operator's name with no `$`, and LLVM 22's `!repr` with one.
            self.write(&[if out.purpose == Purpose::Repr { ":$" } else { ":" }, name], out)?;
        }
        let space = if parts.len() > 1 { " " } else { "" };
        self.print_each([space, ")"], &parts[1..], out, |this, part, out| {
            this.print(part.value, out)?;
            part.name.map_or(Ok(()), |name| this.write(&[":$", name], out))
        })
    }

    /// `llvm-tblgen` calls the record of `Class<arguments>` by a number, which counts all that it has
    /// evaluated before. That is not known here, and would tell a reader nothing.
    fn print_record(&mut self, record: &'a Record<'a>, out: &mut Printed<'a>) -> Outcome<()> {
        let class = record.instance_of.and_then(|class| self.classes.get(&class).copied());
        let (Some(class), Purpose::Reader(_)) = (class, out.purpose) else {
            let start = out.text.len();
            self.write(&[record.name], out)?;
            out.records.push((start..out.text.len(), record));
            return Ok(());
        };
        self.write(&[&class.name.text], out)?;
        let (parameters, thunks) = match record.own.scope.map(|frame| &frame.binding) {
            Some(&Binding::Arguments(parameters, thunks)) => (parameters, thunks),
            _ => Default::default(),
        };
        self.arena.scan(parameters.len())?;
        let given =
            parameters.iter().zip(thunks).enumerate().filter_map(|(index, (item, thunk))| {
                thunk.get().filter(|thunk| !thunk.is_default_of(item)).map(|thunk| (index, thunk))
            });
        let given = Vec::from_iter(given.enumerate());
        if out.open_instances == SPELLED_INSTANCES && !given.is_empty() {
            return self.write(&["<...>"], out);
        }
        out.open_instances += 1;
        self.print_each(["<", ">"], given, out, |this, (position, (index, thunk)), out| {
            if position != index {
                this.write(&[&parameters[index].name.text, " = "], out)?;
            }
            match this.force(thunk) {
                Ok(value) => this.print(value, out),
                Err(fault) if fault.is_limit => Err(fault),
                // The record may never need this argument.
                Err(_) => this.write(&["..."], out),
            }
        })?;
        out.open_instances -= 1;
        Ok(())
    }
}

/// Adds `text` with `?` for the number in each anonymous name, since that is not `llvm-tblgen`'s.
fn push_without_numbers(text: &str, out: &mut String) {
    for piece in text.split_inclusive(ANONYMOUS) {
        match piece.strip_suffix(ANONYMOUS) {
            Some(name) => out.extend([name.trim_end_matches(|c: char| c.is_ascii_digit()), "?"]),
            None => out.push_str(piece),
        }
    }
}

impl std::fmt::Display for Bit<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Known(bit) => write!(out, "{}", u8::from(bit)),
            Self::Unset => write!(out, "?"),
            Self::Of(field, index) => write!(out, "{field}{{{index}}}"),
            Self::Field(field) => write!(out, "{field}"),
        }
    }
}
