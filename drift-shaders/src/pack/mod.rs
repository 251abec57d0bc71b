//! From checked texts to a table: its declarations, interfaces and layouts.

mod bindings;
mod groups;
mod interfaces;
mod on_demand;
mod packer;
mod shaders;
mod sources;
mod split;
mod texts;

pub(crate) use packer::Packer;
pub(crate) use shaders::Packed;
pub(crate) use texts::ItemSource;
