//! Passes over Objective-C's own syntax, so that the C and C++ among it is read.

use concord_model::{Flags, Kind, Role};

use super::scopes::{Reader, Statement};

impl<'a> Reader<'_, 'a> {
    /// The end of the `@` line or the method that starts at `at`, if one does.
    pub fn objective_c(&mut self, statement: &Statement<'a>, at: usize) -> Option<usize> {
        let code = self.code;
        if code.text(at) == "@" {
            let mut rest = code.terms(at + 1..statement.limit);
            let end = rest.find(|&at| code.starts_line(at)).unwrap_or(statement.limit);
            // A class's variables may open on the next line.
            return code
                .is_word(at + 1)
                .then(|| if code.text(end) == "{" { code.after(end) } else { end });
        }
        let name = code.after(at + 1);
        if code.text(at + 1) != "(" || !code.is_word(name) {
            return None;
        }
        let end = self.skip(at, statement);
        if code.text(end - 1) == "}" {
            // Nothing can name it, but its body has locals.
            let mut method = self.symbol(statement, name, Kind::Function, end);
            method.role = Role::Lookup;
            method.flags |= Flags::HAS_CODE;
            self.add(method);
        }
        Some(end)
    }
}
