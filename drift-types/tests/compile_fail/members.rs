use drift_types::{GpuStruct, glam::Vec4};

#[derive(GpuStruct)]
struct Tail {
    values: Vec<f32>,
}

#[derive(GpuStruct)]
struct Arrays {
    early: Vec<f32>,
    empty: [f32; 0],
    nested: Tail,
    #[gpu(size = 64)]
    sized: Vec<u32>,
}

#[derive(GpuStruct)]
struct Jagged {
    rows: Vec<Vec<f32>>,
}

#[derive(GpuStruct)]
#[gpu(size = 20, align = 4)]
struct Sizes {
    #[gpu(size = 8)]
    small: Vec4,
    #[gpu(align = 12)]
    odd: f32,
    #[gpu(align = 8)]
    loose: Vec4,
}

#[derive(GpuStruct)]
#[gpu(size = 64)]
struct SizedTail {
    values: Vec<f32>,
}

#[derive(GpuStruct)]
enum Sign {
    Negative = -1,
}

const _: usize = drift_types::offset_of!(Tail, valeus);

fn main() {}
