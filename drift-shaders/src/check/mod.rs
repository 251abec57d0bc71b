//! Everything that can refuse a composed text, or warn of it.
//!
//! [`Verdicts`] has naga check each distinct declaration once. [`ShaderChecks`] then holds a whole
//! shader to its stages, its targets and its manifest.

mod browsers;
mod capabilities;
mod ledger;
mod lints;
mod module;
mod overrides;
mod probe;
mod reflect;
mod shader;
mod shared;
mod stages;
mod stand_ins;
mod targets;
mod translate;
mod uniformity;
mod validate;
mod verdicts;
mod ways;
mod webgpu;
mod wording;

pub(crate) use ledger::{Ledgers, StoredLedgers};
pub(crate) use lints::unused_by_every_shader;
pub(crate) use probe::Prober;
pub(crate) use shader::{PackedShader, ShaderChecks};
pub(crate) use verdicts::Verdicts;
