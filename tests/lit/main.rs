//! drift-lit on a real adapter, against twins of its formulas on the CPU.

mod bad_data;
mod faults;
mod geometry;
mod library;
mod lights;
mod many_lights;
mod shadows;
mod stage;
#[path = "../support/mod.rs"]
mod support;
mod surfaces;
mod variants;
mod virtual_shadows;
