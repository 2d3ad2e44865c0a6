//! Classes, structs, unions and enums.

use std::ops::Range;

use concord_model::{Flags, Kind, Name, Role, Symbol};

use super::declarations::SharedType;
use super::scopes::{Reader, Scope, Statement};
use crate::cpp::parse::{Specifiers, is_class_key, looks_like_macro};

/// Specifiers and macros before a class key are fewer than this.
const LONGEST_PREFIX: usize = 12;
/// How many symbols are looked back over to tell a type from a macro.
const RECENT_SYMBOLS: usize = 1000;

/// A class up to its body, or to the `;` of a forward declaration.
struct ClassHead {
    kind: Kind,
    is_scoped_enum: bool,
    /// The name with its qualifier and template arguments.
    name: Option<Range<usize>>,
    bases: Range<usize>,
    /// The `{` or the `;`.
    stop: usize,
}

impl<'a> Reader<'_, 'a> {
    /// Reads the class or enum that the statement defines or announces, if it does.
    pub fn class(&mut self, statement: &Statement<'a>, start: usize) -> Option<usize> {
        let code = self.code;
        let (key, specifiers) = self.class_key(start)?;
        let head = self.class_head(key, statement.limit)?;
        let statement =
            Statement { specifiers: statement.specifiers | specifiers, ..statement.clone() };
        let has_body = code.text(head.stop) == "{";
        let end = code.after(head.stop);
        if !has_body && specifiers.contains(Specifiers::FRIEND) {
            return Some(end);
        }

        let symbol = head.name.clone().map(|name| self.class_symbol(&statement, &head, name, end));
        let named = symbol.map(|symbol| self.add(symbol));
        if !has_body {
            return Some(end);
        }
        // `struct {} a, b;` declares variables too. They come first, as one may be the parent.
        let first_declared = self.analysis.symbols.len();
        let unnamed = || Name::from(if head.kind == Kind::Enum { "int" } else { "" });
        let name = head.name.clone().map_or_else(unnamed, |name| code.spell(name));
        let ty = SharedType { name: &name, is_const: false };
        let next = if self.is_attribute(&statement, &head, end) {
            end + 1
        } else if self.has_declarators(end) {
            self.declarators(&statement, end, ty)
        } else {
            end
        };
        let mut parent = named;
        if let Some(holder) = self.analysis.symbols.get_mut(first_declared)
            && named.is_none()
            && head.kind != Kind::Enum
        {
            holder.flags |= Flags::NAMES_CLASS;
            parent = Some(first_declared as u32);
            // In `typedef struct {} Row, *RowPtr`, the others have the type of the first.
            let first = if holder.kind == Kind::Typedef {
                holder.name.clone()
            } else {
                format!("decltype({})", holder.name).into()
            };
            for other in &mut self.analysis.symbols[first_declared + 1..] {
                other.ty = first.clone() + &other.ty;
            }
        }

        let scope = Scope { parent: parent.or(statement.scope.parent), ..statement.scope };
        if head.kind == Kind::Enum {
            if named.is_none() {
                // Its lines tell that an `#include` among them is in a scope.
                let unnamed = self.symbol(&statement, key, Kind::Enum, end);
                self.add(Symbol { name: Name::default(), role: Role::Lookup, ..unnamed });
            }
            let statement = Statement { scope, parameters: None, ..statement };
            self.enumerators(code.inside(head.stop), &statement);
        } else {
            let class = head.name.map_or("", |name| code.text(code.last_term(name)));
            self.statements(code.inside(head.stop), Scope { class: Some(class), ..scope });
        }
        Some(next)
    }

    fn class_key(&self, mut at: usize) -> Option<(usize, Specifiers)> {
        let code = self.code;
        let mut specifiers = Specifiers::empty();
        for _ in 0..LONGEST_PREFIX {
            let word = code.text(at);
            if is_class_key(word) {
                return Some((at, specifiers));
            } else if let Some(specifier) = Specifiers::of(word) {
                specifiers |= specifier;
                at += 1;
            } else if code.is_identifier(at) {
                at = code.after_call(at);
            } else {
                break;
            }
        }
        None
    }

    fn class_head(&self, key: usize, limit: usize) -> Option<ClassHead> {
        let code = self.code;
        let kind = match code.text(key) {
            "class" => Kind::Class,
            "struct" => Kind::Struct,
            "union" => Kind::Union,
            _ => Kind::Enum,
        };
        let is_scoped_enum = kind == Kind::Enum && matches!(code.text(key + 1), "class" | "struct");
        let mut at = key + 1 + usize::from(is_scoped_enum);
        let mut names: Vec<Range<usize>> = Vec::new();
        while !matches!(code.text(at), "{" | ":" | ";") {
            if let Some(end) = code.after_attribute(at) {
                at = end;
            } else if code.text(at) == "final" && !names.is_empty() {
                at += 1;
            } else if !code.is_identifier(at) && code.text(at) != "::" {
                return None;
            } else if code.text(at + 1) == "(" {
                at = code.after(at + 1);
                // `struct point make(int x) {` is a function.
                if !names.is_empty() && !code.is_identifier(at) {
                    return None;
                }
            } else {
                names.push(at..code.after_name(at));
                at = code.after_name(at);
            }
        }
        let stop = code.find(at..limit, &["{", ";"]);
        let name = self.class_name(names, stop)?;
        let is_bit_field = code.text(stop) == ";" && at < stop && kind != Kind::Enum;
        let head = ClassHead { kind, is_scoped_enum, name, bases: at + 1..stop, stop };
        (stop < limit && !is_bit_field).then_some(head)
    }

    /// Which of the names after a class key is the class's. `None` if the last is a variable's.
    fn class_name(
        &self,
        mut names: Vec<Range<usize>>,
        stop: usize,
    ) -> Option<Option<Range<usize>>> {
        let code = self.code;
        let is_macro =
            |name: &Range<usize>| name.len() == 1 && looks_like_macro(code.text(name.start));
        let [first, .., last] = &names[..] else { return Some(names.pop()) };
        let is_macro_beyond_doubt =
            is_macro(first) && code.text(first.start).trim_matches('_').contains('_');
        if code.text(stop) == ";" {
            let key = code.text(first.start - 1);
            return (is_macro_beyond_doubt && key == "class").then(|| names.pop());
        }
        let body = code.inside(stop);
        let is_known_type = || {
            let mut recent = self.analysis.symbols.iter().rev().take(RECENT_SYMBOLS);
            recent.any(|symbol| symbol.kind != Kind::Macro && symbol.name == code.text(first.start))
        };
        let has_members = code.find(body.clone(), &[";", "public", "private"]) < body.end;
        let has_bases = code.text(last.end) != "{";
        if !has_members && !has_bases && (!is_macro(first) || is_known_type()) {
            return None;
        }
        let plain = names.iter().rposition(|name| !is_macro(name));
        Some(Some(names.swap_remove(plain.unwrap_or(names.len() - 1))))
    }

    fn class_symbol(
        &self,
        statement: &Statement,
        head: &ClassHead,
        name: Range<usize>,
        end: usize,
    ) -> Symbol {
        let code = self.code;
        let at = code.last_term(name.clone());
        let mut symbol = self.symbol(statement, at, head.kind, end);
        symbol.qualifier = code.qualifier(name.start..at);
        if code.text(head.stop) == ";" {
            symbol.role = Role::Declaration;
        }
        if at + 1 < name.end {
            symbol.flags |= Flags::SPECIALIZATION;
            symbol.ty = code.spell(at + 1..name.end);
        }
        if head.kind == Kind::Enum {
            symbol.flags.set(Flags::TRANSPARENT, !head.is_scoped_enum);
            symbol.ty = code.spell(head.bases.clone());
        } else {
            symbol.bases = code.items(head.bases.clone()).map(|base| self.base(base)).collect();
        }
        symbol
    }

    fn base(&self, mut base: Range<usize>) -> Name {
        while matches!(self.code.text(base.start), "public" | "protected" | "private" | "virtual") {
            base.start += 1;
        }
        self.code.spell(base)
    }

    /// Whether the word at `at` is a macro after a named class, as in `struct wire { ... } PACKED;`.
    fn is_attribute(&self, statement: &Statement, head: &ClassHead, at: usize) -> bool {
        head.name.is_some()
            && statement.specifiers.is_empty()
            && self.code.text(at + 1) == ";"
            && looks_like_macro(self.code.text(at))
            && self.code.is_identifier(at)
    }

    /// Reads `typedef NS_ENUM(int, Name) { ... }`, where a macro stands for the head of an enum.
    pub fn enum_behind_macro(&mut self, statement: &Statement<'a>, at: usize) -> Option<usize> {
        let code = self.code;
        let open = code.after_call(at + 1);
        let is_head =
            code.text(at) == "typedef" && code.text(at + 2) == "(" && code.text(open) == "{";
        if !is_head || !looks_like_macro(code.text(at + 1)) || !code.is_identifier(open - 2) {
            return None;
        }
        let mut symbol = self.symbol(statement, open - 2, Kind::Enum, code.after(open));
        symbol.flags |= Flags::TRANSPARENT;
        let scope = Scope { parent: Some(self.add(symbol)), ..statement.scope };
        self.enumerators(code.inside(open), &Statement { scope, ..statement.clone() });
        Some(code.after(open))
    }

    /// Whether declarators follow a class's body, and not the next statement after a lost `;`.
    fn has_declarators(&self, at: usize) -> bool {
        let code = self.code;
        code.is_identifier(at) || matches!(code.text(at), "*" | "&" | "(" | "const" | "volatile")
    }

    fn enumerators(&mut self, list: Range<usize>, statement: &Statement) {
        let code = self.code;
        let mut at = list.start;
        while at < list.end && self.may_go_on() {
            let is_call = code.text(at + 1) == "(";
            let lacks_comma = code.is_word(at + 1) || at + 1 == list.end;
            if is_call || (lacks_comma && looks_like_macro(code.text(at))) {
                self.suspect_macro(at);
            }
            if is_call || !code.is_word(at) {
                at = code.after_call(at);
            } else if code.starts_line(at + 1) && code.is_word(at + 1) && at + 1 < list.end {
                // With no comma after it, this is a macro that makes enumerators.
                at += 1;
            } else {
                let end = code.find(at..list.end, &[","]);
                let statement = Statement { start: at, ..statement.clone() };
                self.add(self.symbol(&statement, at, Kind::Enumerator, end));
                at = end + 1;
            }
        }
    }
}
