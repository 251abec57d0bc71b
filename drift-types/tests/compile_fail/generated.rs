// The generated Rust finds this crate through drift-runtime.
extern crate self as drift_runtime;
pub use drift_types as types;

use drift_types::glam::{Vec3, Vec4};
use drift_types::{GpuStruct, assert_layout};

include!("generated.in");

// The shaders were built when `haze` was an `f32`.
#[derive(GpuStruct)]
struct Sky {
    haze: u32,
}

#[derive(GpuStruct)]
struct Right {
    density: f32,
    color: Vec3,
}
assert_layout!(Right, layouts::main::Fog);

#[derive(GpuStruct)]
struct Swapped {
    color: Vec3,
    density: f32,
}
assert_layout!(Swapped, layouts::main::Fog);

#[derive(GpuStruct)]
struct Wider {
    density: f32,
    color: Vec4,
}
assert_layout!(Wider, layouts::main::Fog);

#[derive(GpuStruct)]
struct Short {
    density: f32,
}
assert_layout!(Short, layouts::main::Fog);

#[derive(GpuStruct)]
struct Long {
    density: f32,
    color: Vec3,
    height: f32,
}
assert_layout!(Long, layouts::main::Fog);

fn main() {}
