//! drift-runtime for wgpu 30. Depend on it under the name that generated Rust uses:
//!
//! ```toml
//! drift-runtime = { package = "drift-runtime-wgpu30", version = "0.1" }
//! ```
//!
//! Start at [`Compiler`]. `docs/runtime.md` in drift's repository is the manual.

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));
