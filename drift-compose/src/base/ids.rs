//! The ids of what a session makes once and then shares.
//!
//! Ids depend on the timing of threads, so nothing may be ordered by them.

use std::sync::atomic::{AtomicU32, Ordering};

/// Hands out the ids of one session.
#[derive(Default)]
pub(crate) struct Ids(AtomicU32);

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(u32);

        impl $name {
            pub(crate) fn new(ids: &Ids) -> Self {
                Self(ids.0.fetch_add(1, Ordering::Relaxed))
            }
        }
    )*};
}

ids! {
    /// One distinct run of tokens at one place in a file.
    DeclarationId,
    /// A declaration together with all that it reaches.
    LinkedId,
    /// Some linked declarations under one set of directives.
    SelectionId,
    /// One distinct text of a shader.
    ComposedId,
}
