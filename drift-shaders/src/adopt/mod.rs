//! `drift adopt`: writes the manifest for a tree of shaders that has none.
//!
//! `folders` finds how the imports lead to files, and `survey` which names each root reads.
//! `switches` makes features and defines of those. `learn` then tries keys until it knows which
//! fail, `rules` puts that in words, and the `draft` is checked as any manifest is.

mod draft;
mod folders;
mod guesses;
mod learn;
mod names;
mod rules;
mod run;
mod sharing;
mod summary;
mod survey;
mod switches;

pub use run::adopt;
pub use summary::Adopted;
