//! Tokens with their brackets paired.

use std::ops::Range;
use std::sync::OnceLock;

use concord_model::Name;

use super::lexer::{Token, TokenKind, tokenize};
use super::spelling::{alternative_token, spell};

/// Template arguments are taken to be shorter than this, so that a `<` costs a bounded look.
const LONGEST_ARGUMENTS: usize = 1000;

/// A run of tokens, which are known by their index. An index past the end is never an error.
pub struct Code<'a> {
    pub tokens: Vec<Token<'a>>,
    /// For a bracket, the index of its partner. For any other token, its own.
    partners: Vec<u32>,
    /// For each token, the bracket that it stands in.
    openers: OnceLock<Vec<Option<u32>>>,
}

impl<'a> Code<'a> {
    /// Braces outrank other brackets: a `}` ends any `(` left open within it.
    pub fn new(mut tokens: Vec<Token<'a>>) -> Self {
        replace_alternative_tokens(&mut tokens);
        let mut partners: Vec<u32> = (0..tokens.len() as u32).collect();
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let opener = match token.text {
                "(" | "[" | "{" => {
                    open.push(index);
                    continue;
                }
                ")" => open.pop_if(|&mut opener| tokens[opener].text == "("),
                "]" => open.pop_if(|&mut opener| tokens[opener].text == "["),
                "}" => std::iter::from_fn(|| open.pop()).find(|&opener| tokens[opener].text == "{"),
                _ => None,
            };
            if let Some(opener) = opener {
                partners.swap(opener, index);
            }
        }
        for opener in open.into_iter().filter(|&opener| tokens[opener].text == "{") {
            partners[opener] = tokens.len() as u32;
        }
        Self { tokens, partners, openers: OnceLock::new() }
    }

    /// The tokens of `text`, such as a stored type or signature.
    pub(crate) fn of(text: &'a str) -> Self {
        Self::new(tokenize(text))
    }

    /// The indexes of all its tokens.
    pub(crate) fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// The text of a token, or nothing past the end.
    #[inline]
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the token before `at`, or nothing at the start.
    pub(crate) fn text_before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    /// The index after `at` if the token there is `text`, and else `at`.
    pub(crate) fn skip(&self, at: usize, text: &str) -> usize {
        if self.text(at) == text { at + 1 } else { at }
    }

    /// Whether the token at `at` is an identifier or a keyword.
    pub fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_word)
    }

    /// Whether the token at `at` is a number, a string or a character.
    pub(crate) fn is_literal(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == TokenKind::Literal)
    }

    /// Whether the token at `at` is a word that can name something.
    pub fn is_identifier(&self, at: usize) -> bool {
        // These two are keywords only after a declarator.
        let is_called =
            || self.text(at + 1) == "(" && matches!(self.text(at), "final" | "override");
        self.tokens.get(at).is_some_and(|token| {
            token.is_word() && (token.is_identifier() || is_called() || self.is_name_in_c(at))
        })
    }

    /// Whether the word at `at` is a keyword of C++ alone, and stands where C++ has no use for it.
    fn is_name_in_c(&self, at: usize) -> bool {
        let (before, after) = (self.text_before(at), self.text(at + 1));
        let is_in_template_head = matches!(before, "<" | "," | ">") && matches!(after, "," | "=");
        let ends_name = matches!(after, ";" | "," | ")" | "=" | "->" | "." | "==" | "!=");
        match self.text(at) {
            _ if before == "operator" => false,
            "class" | "typename" if is_in_template_head => false,
            "delete" if before == "=" => false,
            "template" => ends_name,
            "class" | "typename" | "delete" | "new" | "private" | "protected" | "public"
            | "namespace" | "virtual" | "friend" | "using" | "try" | "catch" | "export"
            | "explicit" | "concept" => {
                ends_name || matches!(before, "." | "->" | "struct" | "union")
            }
            _ => false,
        }
    }

    /// Whether the token at `at` is the first of its line, or past the end.
    pub fn starts_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.starts_line)
    }

    /// The line of a token, or of the last one past the end.
    pub fn line(&self, at: usize) -> u32 {
        self.tokens.get(at).or(self.tokens.last()).map_or(1, |token| token.line)
    }

    /// The other half of the bracket at `at`, or else `at`.
    pub fn partner(&self, at: usize) -> usize {
        self.partners.get(at).map_or(at, |&partner| partner as usize)
    }

    /// The innermost bracket that opens before `at`, and closes after it.
    pub(crate) fn enclosing(&self, at: usize) -> Option<usize> {
        let openers = self.openers.get_or_init(|| {
            let mut open: Vec<u32> = Vec::new();
            let opener = |at| {
                while open.pop_if(|&mut opener| self.partner(opener as usize) <= at).is_some() {}
                let opener = open.last().copied();
                open.extend((self.partner(at) > at).then_some(at as u32));
                opener
            };
            self.all().map(opener).collect()
        });
        openers.get(at)?.map(|opener| opener as usize)
    }

    /// What the bracket at `open` holds.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open).max(open + 1)
    }

    /// The index after a token, or after the whole group if it opens one.
    #[inline]
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The index after the word at `at`, and after any parentheses that follow it.
    pub(crate) fn after_call(&self, at: usize) -> usize {
        self.after(if self.text(at + 1) == "(" { at + 1 } else { at })
    }

    /// The index after the `>` that closes the `<` at `open`, if it reads as a template's.
    pub fn after_angles(&self, open: usize) -> Option<usize> {
        if self.text(open) != "<" {
            return None;
        }
        let (mut at, mut depth) = (open + 1, 1);
        for _ in 0..LONGEST_ARGUMENTS {
            match self.text(at) {
                "<" if self.is_word(at - 1) => depth += 1,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                "" | ";" | ")" | "]" | "}" => return None,
                _ => {}
            }
            at = self.after(at);
        }
        None
    }

    /// Like [`Self::after`], but a word takes its template arguments with it.
    pub fn after_term(&self, at: usize) -> usize {
        let angles = if self.is_word(at) { self.after_angles(at + 1) } else { None };
        angles.unwrap_or_else(|| self.after(at))
    }

    /// The index after a name such as `::a::b<c>::d`.
    pub fn after_name(&self, mut at: usize) -> usize {
        at = self.skip(at, "::");
        while self.is_word(at) {
            at += usize::from(self.text(at) == "template" && self.is_word(at + 1));
            at = self.after_term(at);
            if self.text(at) != "::" || !self.is_word(at + 1) {
                break;
            }
            at += 1;
        }
        at
    }

    /// The index after the requires-clause at `at`, or `at` if none starts there.
    pub(crate) fn after_constraint(&self, mut at: usize) -> usize {
        let mut goes_on = self.text(at) == "requires";
        while goes_on {
            at = self.skip(self.skip(at + 1, "!"), "not");
            at = match self.text(at) {
                "requires" => self.after(self.after_call(at)),
                "(" => self.after(at),
                _ => self.after_name(at),
            };
            goes_on = matches!(self.text(at), "&&" | "||" | "and" | "or");
        }
        at
    }

    /// The indexes in `range` that are outside brackets and template arguments.
    pub fn terms(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.after_term(at)))
            .take_while(move |&at| at < range.end)
    }

    /// The indexes before `end`, nearest first, without the brackets that close there and what they hold.
    pub(crate) fn earlier(&self, end: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(end.checked_sub(1), |&at| self.partner(at).min(at).checked_sub(1))
    }

    /// The first term of `range` that is one of `texts`, or the range's end.
    pub fn find(&self, range: Range<usize>, texts: &[&str]) -> usize {
        let end = range.end;
        self.terms(range).find(|&at| texts.contains(&self.text(at))).unwrap_or(end)
    }

    /// The items of a list that commas separate.
    pub fn items(&self, mut list: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let item = (!list.is_empty()).then(|| list.start..self.find(list.clone(), &[","]))?;
            list.start = item.end + 1;
            Some(item)
        })
    }

    /// The items of the list that the bracket at `open` holds.
    pub(crate) fn items_inside(&self, open: usize) -> impl Iterator<Item = Range<usize>> {
        self.items(self.inside(open))
    }

    /// The expression of the last `return` that stands directly in `body`.
    pub(crate) fn returned(&self, body: Range<usize>) -> Option<Range<usize>> {
        let start = self.terms(body.clone()).filter(|&at| self.text(at) == "return").last()? + 1;
        Some(start..self.find(start..body.end, &[";"]))
    }

    /// The `c` of the `a::b::c<d>` that `name` holds.
    pub(crate) fn last_term(&self, name: Range<usize>) -> usize {
        self.terms(name.clone()).last().unwrap_or(name.start)
    }

    /// The index after an attribute that starts at `at`, if one does.
    pub fn after_attribute(&self, at: usize) -> Option<usize> {
        match (self.text(at), self.text(at + 1)) {
            ("[", "[") => Some(self.after(at)),
            (
                "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "_Pragma"
                | "__pragma" | "asm" | "__asm" | "__asm__",
                "(",
            ) => Some(self.after(at + 1)),
            _ => None,
        }
    }

    /// The tokens in `range` as text.
    pub fn spell(&self, range: Range<usize>) -> Name {
        spell(self.tokens.get(range).unwrap_or_default())
    }

    /// `operator<<` or `operator const char*`, however `range` is spaced.
    pub fn operator_name(&self, range: Range<usize>) -> Name {
        let mut name = Name::default();
        for at in range.clone() {
            // Template arguments are no part of the name.
            if at > range.start + 1 && self.text(at) == "<" {
                break;
            } else if at > range.start && self.is_word(at) && self.is_word(at - 1) {
                name.push(' ');
            }
            name.push_str(self.text(at));
        }
        name
    }

    /// The parameters in a template's head, as [`concord_model::Symbol`] keeps them.
    pub fn template_parameters(&self, list: Range<usize>) -> Vec<Name> {
        let parameter = |item: Range<usize>| {
            let equals = self.find(item.clone(), &["="]);
            let is_named = equals > item.start + 1
                && self.is_identifier(equals - 1)
                && self.text(equals - 2) != "::";
            let is_pack = self.find(item.start..equals, &["..."]) < equals;
            let mut text = Name::from(if is_pack { "..." } else { "" });
            text.push_str(if is_named { self.text(equals - 1) } else { "" });
            if equals < item.end {
                // In `enable_if_t<C, int> = 0`, all that matters is whether the type is valid.
                let is_condition =
                    !is_named && equals > item.start + 2 && self.text(item.start) != "template";
                text.push('=');
                text.push_str(&self.spell(if is_condition {
                    item.start..equals
                } else {
                    equals + 1..item.end
                }));
            }
            text
        };
        self.items(list).map(parameter).collect()
    }

    /// The `a::b` of `a<T>::b::`, which is what `range` holds. A leading `::` stays.
    pub fn qualifier(&self, range: Range<usize>) -> Name {
        let terms = self.terms(range).map(|at| self.text(at));
        let text: Name = terms.filter(|&text| text != "template").collect();
        text.strip_suffix("::").filter(|rest| !rest.is_empty()).map_or(text.clone(), Name::from)
    }
}

/// Makes `and` into `&&`, and so on. In C such a word may be a name, so it is replaced only where
/// no name can stand. Before a `(` it is left, since it may be a function's.
fn replace_alternative_tokens(tokens: &mut [Token]) {
    for at in 0..tokens.len().saturating_sub(1) {
        let Some(sign) = alternative_token(tokens[at].text) else { continue };
        let next = &tokens[at + 1];
        let precedes_operand =
            next.kind != TokenKind::Punctuation || matches!(next.text, "!" | "~" | "::");
        let follows_operator = at > 0 && tokens[at - 1].text == "operator";
        if (precedes_operand || follows_operator) && !tokens[at].in_directive {
            (tokens[at].text, tokens[at].kind) = (sign, TokenKind::Punctuation);
        }
    }
}
