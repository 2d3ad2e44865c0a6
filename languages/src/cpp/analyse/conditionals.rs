//! Chooses among the arms of `#if`, without knowing which one a build takes.

use super::directives::{Part, parts};
use crate::cpp::parse::Token;

/// Deeper conditionals keep all their arms, which bounds the work on hostile input.
const DEEPEST_CHOICE: usize = 32;

/// The code of a file with no directives, and whether a later `choice` would read more of it.
///
/// Arms that are whole in themselves are all kept. Of the others, such as two heads for one
/// function body, the one numbered `choice` is. `#if 0` is a comment.
pub fn reading<'a>(tokens: &[Token<'a>], choice: usize) -> (Vec<Token<'a>>, bool) {
    let mut code = Vec::with_capacity(tokens.len());
    let mut open: Vec<Conditional> = Vec::new();
    let (mut has_more, mut settled) = (false, 0);
    for part in parts(tokens) {
        let is_off = open.last().is_some_and(|conditional| conditional.is_off);
        match part {
            Part::Code(_) if is_off => {}
            Part::Code(tokens) => code.extend_from_slice(tokens),
            Part::Directive { name: "if" | "ifdef" | "ifndef", arguments } => {
                let mut conditional = Conditional { arms: Vec::new(), within_off: is_off, is_off };
                conditional.start_arm(arguments, code.len());
                open.push(conditional);
            }
            Part::Directive { name: "else" | "elif" | "elifdef" | "elifndef", arguments } => {
                // The tokens may be an excerpt that starts within the conditional.
                if open.is_empty() {
                    open.push(Conditional {
                        arms: vec![settled],
                        within_off: false,
                        is_off: false,
                    });
                }
                if let Some(conditional) = open.last_mut() {
                    conditional.start_arm(arguments, code.len());
                }
            }
            Part::Directive { name: "endif", .. } => {
                if let Some(conditional) = open.pop().filter(|_| open.len() < DEEPEST_CHOICE) {
                    has_more |= conditional.choose(&mut code, choice);
                }
                if open.is_empty() {
                    settled = code.len();
                }
            }
            Part::Directive { .. } => {}
        }
    }
    (code, has_more)
}

struct Conditional {
    /// Where each arm that is read starts in the code.
    arms: Vec<usize>,
    within_off: bool,
    is_off: bool,
}

impl Conditional {
    fn start_arm(&mut self, condition: &[Token], start: usize) {
        self.is_off = self.within_off || matches!(condition, [only] if only.text == "0");
        if !self.is_off {
            self.arms.push(start);
        }
    }

    fn choose(mut self, code: &mut Vec<Token>, choice: usize) -> bool {
        self.arms.push(code.len());
        self.arms.dedup();
        let count = self.arms.len() - 1;
        if count < 2 || self.arms.windows(2).all(|arm| is_whole(&code[arm[0]..arm[1]])) {
            return false;
        }
        let chosen = choice.min(count - 1);
        code.truncate(self.arms[chosen + 1]);
        code.drain(self.arms[0]..self.arms[chosen]);
        chosen + 1 < count
    }
}

fn is_whole(arm: &[Token]) -> bool {
    let mut depth = 0;
    for token in arm {
        match token.text {
            "(" | "{" => depth += 1,
            ")" | "}" if depth == 0 => return false,
            ")" | "}" => depth -= 1,
            _ => {}
        }
    }
    depth == 0 && arm.last().is_some_and(|last| matches!(last.text, ";" | "}" | ","))
}
