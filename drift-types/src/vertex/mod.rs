//! Records in vertex buffers.

#[allow(missing_docs, reason = "only the derive can reach these, through a hidden module")]
pub(crate) mod build;
pub(crate) mod traits;
mod types;

pub use crate::layout::vertex::{Attribute, StepMode, VertexLayout};
pub use crate::layout::vertex_format::VertexFormat;
pub use traits::{Vertex, VertexType};
pub use types::{Bgra8, Rgb10a2, Snorm, Unorm};
