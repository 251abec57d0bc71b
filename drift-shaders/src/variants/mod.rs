//! The combinations of features that a shader's rules allow: counted, listed, composed and described.

mod count;
mod list;
#[cfg(feature = "naga-oil")]
mod naga_oil;
mod plan;
mod region;
mod report;

pub(crate) use list::{allows_any, rules_that_matter};
pub(crate) use plan::{Composed, Job, Plan, Subject};
#[cfg(feature = "snapshot")]
pub(crate) use region::Space;
pub(crate) use report::{Report, Severity};
