//! The build side of drift: composes, checks and packs every variant of a WGSL shader.
//!
//! A build script needs one line:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     drift_shaders::Build::new().run()
//! }
//! ```
//!
//! It reads the `drift.toml` beside `Cargo.toml`, and leaves a table and its Rust for
//! `drift_runtime::include_shaders!` to embed.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `naga-oil` (default) | Shaders with `composer = "naga_oil"` |
//! | `snapshot` | `assert_snapshots!`, which pins what a build generates |
//! | `watch` | `Build::watch`, which builds again when a file is saved |

// Each folder uses only those before it in this order: base, input, variants, check, pack, emit,
// driver, snapshot, adopt, calls, analysis.
#[cfg(feature = "analysis")]
#[doc(hidden)]
pub mod adopt;
#[cfg(feature = "analysis")]
#[doc(hidden)]
pub mod analysis;
mod base;
#[cfg(feature = "calls")]
#[doc(hidden)]
pub mod calls;
mod check;
mod driver;
mod emit;
mod input;
mod pack;
#[cfg(feature = "snapshot")]
#[doc(hidden)]
pub mod snapshot;
mod variants;

pub use base::{Diagnostic, Error};
#[cfg(feature = "watch")]
pub use driver::Watcher;
#[doc(hidden)]
pub use driver::tool;
pub use driver::{Build, Output};
pub use input::records::Define;
