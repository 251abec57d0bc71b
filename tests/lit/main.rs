//! drift-lit on a real adapter, against twins of its formulas on the CPU.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, unused_imports, reason = "the tests that need GL or Vulkan are for Linux")
)]

mod bad_data;
mod cloth;
mod effects;
mod faults;
mod formulas;
mod from_0_1;
mod geometry;
mod gltf;
mod library;
mod lights;
mod many_lights;
mod occlusion;
mod particles;
mod pbr;
mod scene;
mod shadows;
mod stage;
#[path = "../support/mod.rs"]
mod support;
mod surfaces;
mod variants;
mod virtual_shadows;
