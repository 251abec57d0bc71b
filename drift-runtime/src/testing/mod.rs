//! For `cargo test`: calls any WGSL function with Rust values, and checks stand-ins against their
//! variants. It needs the cargo feature `testing`, and blocks, so it is not for browsers.
//!
//! ```no_run
//! use drift_runtime::testing::{Build, Functions};
//!
//! let shaders = Functions::new(Build::new())?;
//! let lit: f32 = shaders.get("fx::light::falloff").call((2.0, 10.0))?;
//! assert!(lit < 0.25);
//! # Ok::<(), drift_runtime::testing::CallError>(())
//! ```
//!
//! `docs/testing.md` in drift's repository is the manual.

mod batch;
mod functions;
mod gpu;
mod outputs;
mod report;
mod stand_ins;
mod targets;

pub use drift_shaders::Build;
pub use functions::{Function, Functions};
pub use gpu::CallError;
pub use report::{Difference, StandInReport};
pub use stand_ins::StandInCheck;
