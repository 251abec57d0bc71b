//! The host's side of each kind of light.

pub(crate) mod area;
pub(crate) mod environment;
mod harmonics;
pub(crate) mod lightmap;
pub(crate) mod local;
mod occlusion;
pub(crate) mod point;
pub(crate) mod volume;
