//! Tokens, and a cursor for the small parsers that read them in order.

use crate::base::{Fault, FaultKind, Name, Span};

/// What sort of token one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// An identifier or a keyword. After [`group`](super::group), also a whole path.
    Word,
    /// A numeric literal, with any suffix, valid or not.
    Number,
    /// An operator, a bracket, or any character that is nothing else.
    Punct,
    /// `"..."`, quotes included.
    Quoted,
    /// `#NAME` or `#{NAME}`, with whatever touches it and would join its value in one token.
    Substitution,
    /// A `<` that opens a template list. Only [`group`](super::group) makes these.
    TemplateOpen,
    /// The `>` that closes one.
    TemplateClose,
}

/// Where a token's text came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Provenance {
    /// The author wrote it.
    Written,
    /// It is the value of a define, or of a feature that is fixed in every text.
    Substituted,
    /// It stands for an `override` or `dynamic` feature, which some text reads at run time.
    RunTimeFeature,
}

/// One token, which keeps its place in the author's file through every stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// Its text in the output.
    pub text: Name,
    /// Where it, or what it stands for, is written.
    pub span: Span,
    /// Its sort.
    pub kind: TokenKind,
    /// Where its text came from.
    pub provenance: Provenance,
    /// Whether only blanks and comments come before it on its line.
    pub starts_line: bool,
}

impl Token {
    /// Its text.
    #[inline]
    pub fn str(&self) -> &str {
        self.text.as_str()
    }

    /// Whether this is its text.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.str() == text
    }

    /// Whether it is an identifier, a keyword or a path.
    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// Another token in this one's place.
    pub fn respelt(&self, kind: TokenKind, text: &str) -> Self {
        Self { kind, text: text.into(), ..*self }
    }

    /// How it changes the depth of brackets and template lists.
    pub fn nesting(&self) -> isize {
        match self.kind {
            TokenKind::TemplateOpen => 1,
            TokenKind::TemplateClose => -1,
            TokenKind::Punct => match self.str() {
                "(" | "[" | "{" => 1,
                ")" | "]" | "}" => -1,
                _ => 0,
            },
            _ => 0,
        }
    }

    /// The fault of finding this token where `expected` should be.
    pub(crate) fn unexpected(&self, expected: &str) -> Fault {
        let kind = FaultKind::Expected { expected: expected.into(), found: self.text.clone() };
        Fault::at(self.span, kind)
    }
}

/// The unread tokens of one construct, such as a condition or an import.
pub(crate) struct Cursor<'a> {
    pub rest: &'a [Token],
    /// What the construct is called.
    pub construct: &'static str,
    /// What is blamed if the tokens end too soon.
    pub whole: Span,
}

impl<'a> Cursor<'a> {
    pub fn take_if(&mut self, wanted: impl Fn(&Token) -> bool) -> Option<&'a Token> {
        self.rest.first().filter(|token| wanted(token))?;
        self.rest.split_off_first()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.take_if(|token| token.is(text)).is_some()
    }

    pub fn word(&mut self) -> Result<&'a Token, Fault> {
        self.take_if(Token::is_word).ok_or_else(|| self.expected("a name"))
    }

    /// The fault of not finding `expected` next.
    pub fn expected(&self, expected: &str) -> Fault {
        match self.rest.first() {
            Some(found) => found.unexpected(expected),
            None => {
                let (expected, construct) = (expected.into(), self.construct);
                Fault::at(self.whole, FaultKind::EndsEarly { expected, construct })
            }
        }
    }
}
