//! What the build side and the run side of drift share: the layout of GPU records, vertex
//! formats, and the table of shader variants. It depends on neither wgpu nor naga.
//!
//! ```
//! use drift_types::{GpuStruct, glam::Vec3, offset_of};
//!
//! #[derive(GpuStruct)]
//! struct Sky {
//!     haze: f32,
//!     color: Vec3,
//! }
//!
//! assert_eq!((Sky::SIZE, Sky::ALIGN, offset_of!(Sky, color)), (32, 16, 16));
//! assert_eq!(Sky { haze: 0.1, color: Vec3::ONE }.to_bytes().len(), 32);
//! ```

#[doc(hidden)]
pub mod __private;
mod gpu;
mod indirect;
pub mod layout;
#[doc(hidden)]
pub mod order;
pub mod reflect;
#[doc(hidden)]
pub mod table;
pub mod vertex;

pub use drift_macros::{GpuStruct, Vertex};
/// [`GpuType`] under the derive's name, so that importing the derive brings its methods too.
pub use gpu::GpuType as GpuStruct;
pub use gpu::{Atomic, BytesError, GpuType, GpuValues, as_bytes};
pub use half::f16;
pub use indirect::{DispatchIndirectArgs, DrawIndexedIndirectArgs, DrawIndirectArgs};
pub use layout::Record;
pub use vertex::{Snorm, Unorm, Vertex, VertexFormat, VertexType};
pub use {bitflags, bytemuck, glam, half};
