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
    /// The cures that its words offer, for an editor to make.
    pub offers: Box<[Offer]>,
}

/// A change to the sources that may cure a fault.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "reflect", derive(serde::Serialize, serde::Deserialize))]
pub enum Offer {
    /// Another name or path in place of one.
    Spelling {
        /// What is there. A path is in full, though an import may give it in parts.
        written: String,
        /// What should be.
        meant: String,
    },
    /// An import of the item at this path.
    Import(String),
    /// A feature of this name.
    Feature(String),
    /// A rule.
    Rule {
        /// The shader that needs it. `None` for a rule on shared features.
        shader: Option<String>,
        /// Its condition.
        require: String,
    },
}

impl Fault {
    /// A fault that is in no file.
    pub fn new(kind: impl Into<FaultKind>) -> Self {
        let kind = kind.into();
        let (notes, help) = (kind.note().map(str::to_owned).into_iter().collect(), kind.help());
        let offers = match &kind {
            FaultKind::Undeclared(name) => [Offer::Feature(name.to_string())].into(),
            _ => Box::default(),
        };
        Self { span: None, kind: Box::new(kind), labels: Vec::new(), notes, help, offers }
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

    /// Adds a cure, which the help should name too.
    pub fn offer(mut self, offer: Offer) -> Self {
        self.offers = self.offers.into_iter().chain([offer]).collect();
        self
    }

    /// Offers `meant` in place of what is `written`, if there is anything to offer.
    pub(crate) fn did_you_mean(self, written: &str, meant: Option<String>) -> Self {
        match meant {
            Some(meant) => self
                .help(format!("did you mean `{meant}`?"))
                .offer(Offer::Spelling { written: written.into(), meant }),
            None => self,
        }
    }

    /// Offers the one of `known` that `name` most likely means, if any is close.
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        self.did_you_mean(name, closest(name, known))
    }
}
