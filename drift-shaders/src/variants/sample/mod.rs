//! Chooses the keys that are checked of a shader that has too many to list.
//!
//! Some keys are drawn at random. [`reach`] learns from their texts which declarations there are and
//! how each is reached, [`goals`] says what is still to be covered, and [`cover`] packs that into
//! more keys, until nothing new is found. Nothing depends on the timing of threads.

mod cover;
mod goals;
mod reach;

pub(crate) use cover::{Sample, Sampler};
