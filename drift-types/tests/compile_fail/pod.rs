use bytemuck::{Pod, Zeroable};
use drift_types::glam::{Mat3, Vec3};
use drift_types::{GpuStruct, Vertex};

#[derive(Clone, Copy, Pod, Zeroable, GpuStruct)]
#[repr(C)]
struct Shifted {
    haze: f32,
    color: Vec3,
}

#[derive(Clone, Copy, Pod, Zeroable, GpuStruct)]
#[repr(C)]
struct Columns {
    turn: Mat3,
    spare: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable, Vertex)]
#[repr(C)]
struct Odd {
    id: u16,
}

fn main() {}
