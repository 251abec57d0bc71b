//! The run side of drift: picks a shader variant and compiles its wgpu pipeline in the background.
//!
//! The Rust that drift generates gives each shader a [`Shader`] and a [`Key`] type. A [`Compiler`]
//! pairs a shader with a [`RenderState`] or a [`ComputeState`], and the resulting [`Pipelines`]
//! turn a key into something to draw with:
//!
//! ```
//! use drift_runtime::{Compiler, Error, Key, RenderPipelines, RenderState, Shader, wgpu};
//!
//! fn set_up<K: Key>(compiler: &Compiler, shader: &Shader<K>) -> RenderPipelines<K> {
//!     let state = RenderState::new("opaque").with_target(wgpu::TextureFormat::Rgba8Unorm);
//!     compiler.render(shader, state)
//! }
//!
//! fn draw<K: Key>(
//!     pipelines: &RenderPipelines<K>,
//!     key: K,
//!     pass: &mut wgpu::RenderPass<'_>,
//! ) -> Result<(), Error> {
//!     if let Some(pick) = pipelines.get(key)?.ready() {
//!         pick.bind(pass);
//!         pass.draw(0..3, 0..1);
//!     }
//!     Ok(())
//! }
//! ```
//!
//! `docs/runtime.md` in drift's repository is the manual.

#![cfg_attr(
    target_family = "wasm",
    allow(clippy::arc_with_non_send_sync, reason = "wgpu's types are `Send` on other targets")
)]

mod bind;
mod buffer;
mod compiler;
mod composing;
mod convert;
mod deferred;
mod device;
mod error;
mod file;
mod group;
mod include;
mod kernel;
mod lock;
mod loss;
mod matching;
mod pick;
mod pipelines;
mod plan;
mod recipe;
mod registry;
#[cfg(feature = "hot-reload")]
mod reload;
mod request;
mod schedule;
mod shader;
mod shared;
mod sharing;
mod source_map;
mod state;
mod table;
#[cfg(feature = "testing")]
pub mod testing;
mod thread;
mod upload;
mod usage;
#[doc(hidden)]
pub mod version;
mod vertex;
mod warmup;
mod workgroup;

pub use buffer::{
    BufferOptions, BufferSource, Readback, StorageBuffer, TypedBuffer, UniformBuffer,
};
pub use compiler::{Compiler, CompilerBuilder, Stats};
pub use convert::TypedKey;
pub use device::fit::StepDown;
pub use drift_types as types;
pub use drift_types::table::{KeyError, TableError};
pub use error::Error;
pub use group::{Group, NamedGroup, UntypedGroup};
pub use kernel::Kernel;
pub use loss::LossReporter;
pub use pick::{Pick, Policy, Source, Status, all_or_none};
pub use pipelines::{ComputePipelines, Pipelines, RenderPipelines};
pub use shader::{Key, Shader, UntypedKey, Variant};
pub use source_map::{SourceLine, SourceMap};
pub use state::{ComputeState, RenderState};
pub use table::Table;
pub use upload::{Instance, InstanceBuffer, Mark, UniformRing, Upload};
pub use usage::{Replay, Skipped, Usage};
pub use version::RenderEncoder;
pub use vertex::VertexBuffer;
pub use warmup::{Progress, Warmup};
pub use wgpu;
pub use workgroup::Items;

/// What generated Rust calls. Users check that Rust in, so this only ever grows.
#[doc(hidden)]
pub mod __generated {
    pub use crate::group::Resources;
    pub use crate::shader::{display_key, set_feature};
    pub use crate::table::Embedded;
}
