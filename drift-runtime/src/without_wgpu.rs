//! The root of the package drift-runtime-no-wgpu, in place of `lib.rs`: the modules that need no
//! device, and all that Rust generated with `wgpu = false` names.

mod composing;
mod convert;
mod error;
mod include;
mod shader;
mod source_map;
mod table;

pub use convert::TypedKey;
pub use drift_types as types;
pub use drift_types::table::{KeyError, TableError};
pub use error::Error;
pub use shader::{Key, Shader, UntypedKey, Variant};
pub use source_map::{SourceLine, SourceMap};
pub use table::Table;

/// What generated Rust calls. Users check that Rust in, so this only ever grows.
#[doc(hidden)]
pub mod __generated {
    pub use crate::shader::{display_key, set_feature};
    pub use crate::table::Embedded;
}
