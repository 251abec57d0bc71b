use drift_types::glam::{Mat4, Vec4};
use drift_types::{GpuStruct, Vertex, f16};

#[derive(Vertex)]
struct Pose {
    model: Mat4,
    #[vertex(location = 3)]
    tint: Vec4,
    #[vertex(location = 8, normalized)]
    weight: f32,
    none: [Vec4; 0],
}

#[derive(GpuStruct, Vertex)]
#[vertex(storage)]
struct Halves {
    first: f16,
    pair: [f16; 2],
}

#[derive(GpuStruct, Vertex)]
#[vertex(storage)]
struct Tail {
    id: u32,
    #[vertex(skip)]
    values: Vec<f32>,
}

fn main() {}
