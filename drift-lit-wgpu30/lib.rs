//! drift-lit for wgpu 30. Depend on it under the name that generated Rust uses:
//!
//! ```toml
//! drift-lit = { package = "drift-lit-wgpu30", version = "0.1" }
//! ```
//!
//! Start at [`View`] and [`Object`]. `docs/lit.md` in drift's repository is the manual.

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));
