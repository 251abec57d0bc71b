//! What the build side and the run side of drift share: the layout of GPU records, vertex
//! formats, and the table of shader variants. It depends on neither wgpu nor naga.

pub mod reflect;
#[doc(hidden)]
pub mod table;

pub use glam;
