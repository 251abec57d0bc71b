//! WGSL types and their layout, as constants.

pub(crate) mod compare;
mod macros;
pub(crate) mod message;
mod record;
pub(crate) mod rules;
pub(crate) mod types;
pub(crate) mod vertex;
pub(crate) mod vertex_format;

pub use record::{Definition, Record};
pub use types::{Constant, Constants, Field, Item, Kind, Struct, Type};
