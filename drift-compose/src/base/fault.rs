//! A problem as the stages of the compiler find it: by span, and with no word yet of variants.

use super::fault_kind::FaultKind;
use super::name::closest;
use super::span::Span;

/// An error or a warning. Equal ones are reported once, however many variants have them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fault {
    /// Where it is, if it is in a file.
    pub span: Option<Span>,
    /// What is wrong. Its `Display` is the message.
    pub kind: Box<FaultKind>,
    /// Words for `span` itself, and other places that bear on it.
    pub labels: Vec<(Span, String)>,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Fault {
    /// A fault that is in no file.
    pub fn new(kind: impl Into<FaultKind>) -> Self {
        let kind = kind.into();
        let (notes, help) = (kind.note().map(str::to_owned).into_iter().collect(), kind.help());
        Self { span: None, kind: Box::new(kind), labels: Vec::new(), notes, help }
    }

    /// A fault at a place in a file.
    pub fn at(span: Span, kind: impl Into<FaultKind>) -> Self {
        Self { span: Some(span), ..Self::new(kind) }
    }

    /// The refusal of an input that is past one of the stated limits.
    pub fn past_limit(span: Span, what: &str, limit: impl std::fmt::Display) -> Self {
        Self::at(span, FaultKind::PastLimit { what: what.into(), limit: limit.to_string() })
    }

    /// Points at another place too.
    pub fn label(mut self, span: Span, words: impl Into<String>) -> Self {
        self.labels.push((span, words.into()));
        self
    }

    /// Adds a note.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Replaces the help.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers `meant` in place of what is written, if there is anything to offer.
    pub fn did_you_mean(self, meant: Option<String>) -> Self {
        match meant {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// Offers the one of `known` that `name` most likely means, if any is close.
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        self.did_you_mean(closest(name, known))
    }
}
