//! The part of drift-runtime that needs no wgpu: a typed [`Key`] gives a [`Variant`], with its WGSL
//! and reflection. Say `wgpu = false` in `drift.toml`, and depend on this package under the name that
//! generated Rust uses:
//!
//! ```toml
//! drift-runtime = { package = "drift-runtime-no-wgpu", version = "0.1" }
//! ```
//!
//! `docs/integration.md` in drift's repository is the manual.

#![allow(dead_code, reason = "the shared modules also serve the rest of drift-runtime")]
#![allow(unexpected_cfgs, reason = "they name its cargo features")]
#![allow(rustdoc::broken_intra_doc_links, reason = "some errors come from the rest of it")]

include!(concat!(env!("OUT_DIR"), "/src/without_wgpu.rs"));
