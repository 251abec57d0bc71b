//! The runtime, on real adapters, with the shaders of `project/`.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, unused_imports, reason = "the tests that need GL or Vulkan are for Linux")
)]

#[path = "../support/mod.rs"]
mod support;

/// What `drift build tests/runtime/project --out tests/runtime/generated` wrote.
#[path = "generated/shaders.rs"]
mod shaders;

mod binding;
mod cache;
mod canvas;
mod drawing;
mod faults;
mod fitting;
mod keys;
mod layouts;
mod manual;
mod memory;
mod needs;
mod on_demand;
mod policies;
mod reloading;
mod sharing;
mod stability;
mod uploads;
mod warming;
mod wesl;
