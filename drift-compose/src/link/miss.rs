//! The ways in which a name can lead nowhere.

use crate::base::{FileId, Name, Span};

/// Cheap to make and to compare. It is put in words only if a variant reaches it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Miss {
    /// Another fault explains it.
    Explained,
    /// Nothing in scope has the name.
    Unknown,
    /// Two imports bring the name.
    Ambiguous([Span; 2]),
    /// No file is the module, or several are. `import` is the line that leads to it.
    NoModule { module: Name, item: Name, import: Option<Span> },
    /// The module lacks the item, at least in this variant.
    NoItem { file: FileId, item: Name, import: Option<Span> },
    /// WESL's `constants` has no value of this name.
    NoConstant { name: Name, import: Option<Span> },
    /// The declarations that lead back to the first of them.
    Recursion(Vec<Name>),
    /// The chain of uses is past the limit.
    TooDeep,
}
