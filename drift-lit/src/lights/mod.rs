//! The host's side of each kind of light.

pub(crate) mod area;
mod harmonics;
pub(crate) mod lightmap;
pub(crate) mod point;
pub(crate) mod volume;
