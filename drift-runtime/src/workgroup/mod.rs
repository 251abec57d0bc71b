//! From a number of items to a number of workgroups.

mod count;
mod expression;
mod value;

pub use count::Items;
pub(crate) use count::Workgroup;
