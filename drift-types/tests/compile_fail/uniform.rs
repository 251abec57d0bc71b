use drift_types::glam::{Mat2, Vec4};
use drift_types::{Atomic, GpuStruct};

#[derive(GpuStruct)]
struct Small {
    value: f32,
}

#[derive(GpuStruct)]
struct Weights {
    values: [f32; 4],
}

#[derive(GpuStruct)]
#[gpu(uniform)]
struct Arrays {
    weights: [f32; 4],
    records: [Small; 4],
    nested: Weights,
    turn: Mat2,
    counter: Atomic<u32>,
    tail: Vec<Vec4>,
}

#[derive(GpuStruct)]
#[gpu(uniform)]
struct Structs {
    first: f32,
    early: Small,
    close: f32,
}

fn main() {}
