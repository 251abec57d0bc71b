//! The combinations of features that a shader's rules allow: counted, listed, composed and described.

mod count;
mod guards;
mod job;
mod list;
#[cfg(feature = "naga-oil")]
mod naga_oil;
mod plan;
mod prebuilt;
mod region;
mod report;
mod sample;
mod sampled_report;

pub(crate) use guards::Guards;
pub(crate) use job::{Composed, Job};
pub(crate) use list::{allows_any, rules_that_matter};
pub(crate) use plan::{Plan, Scope, Subject};
#[cfg(any(feature = "analysis", feature = "snapshot"))]
pub(crate) use region::Space;
pub(crate) use report::{Report, Severity};
pub(crate) use sampled_report::unreachable_code;
#[cfg(feature = "analysis")]
pub(crate) use {list::enumerate, region::Region, sample::Sampler};
