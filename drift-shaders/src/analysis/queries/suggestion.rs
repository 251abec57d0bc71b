//! The entries of a list of completions.

use crate::analysis::index::Form;
use drift_compose::syntax::NodeKind;

/// What sort of thing a name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the word for it")]
pub enum Kind {
    Function,
    Struct,
    Type,
    Constant,
    Variable,
    Member,
    Module,
    Feature,
    Keyword,
}

/// A word that may be typed at some place.
#[derive(Clone, Debug)]
pub struct Suggestion {
    /// The word.
    pub label: String,
    /// What it is.
    pub kind: Kind,
    /// Its signature or its type. It may be empty, as may the comment.
    pub detail: String,
    /// What its author says of it.
    pub comment: String,
}

impl Kind {
    pub(super) fn of(form: Form<'_>) -> Self {
        match form.node.kind {
            NodeKind::Function => Self::Function,
            NodeKind::Struct => Self::Struct,
            NodeKind::Alias => Self::Type,
            NodeKind::Constant | NodeKind::Override => Self::Constant,
            NodeKind::Member => Self::Member,
            _ => Self::Variable,
        }
    }
}

impl Suggestion {
    pub(super) fn word(label: &str, kind: Kind) -> Self {
        Self { label: label.into(), kind, detail: String::new(), comment: String::new() }
    }

    pub(super) fn of(form: Form<'_>) -> Self {
        let label = form.name().str().into();
        Self { label, kind: Kind::of(form), detail: form.signature(), comment: form.comment() }
    }

    /// One for each word of `words`.
    pub(super) fn words(words: &str, kind: Kind) -> Vec<Self> {
        words.split_whitespace().map(|word| Self::word(word, kind)).collect()
    }
}
