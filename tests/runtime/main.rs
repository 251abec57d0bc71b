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

/// The same for `tests/runtime/kernels`.
#[path = "kernels/generated/shaders.rs"]
mod kernels;

mod binding;
mod buffers;
mod cache;
mod canvas;
mod compute_manual;
mod dispatching;
mod drawing;
mod faults;
mod fitting;
mod functions;
mod generics;
mod keys;
mod layouts;
mod manual;
mod memory;
mod needs;
mod on_demand;
mod policies;
mod project;
mod reloading;
mod second_device;
mod sharing;
mod source_maps;
mod stability;
mod stand_in_check;
mod uploads;
mod warming;
mod wesl;
