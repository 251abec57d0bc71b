use drift_types::{GpuStruct, Vertex};

#[derive(GpuStruct)]
struct Camera {
    target: f32,
    r#type: u32,
    __hidden: u32,
    #[gpu(name = "two words")]
    spaced: f32,
    near: f32,
    #[gpu(name = "near")]
    far: f32,
}

#[derive(GpuStruct)]
#[gpu(name = "vec3f")]
struct Point {
    x: f32,
}

#[derive(GpuStruct)]
enum Mode {
    #[gpu(name = "a-b")]
    Blend,
}

#[derive(Vertex)]
struct Corner {
    smooth: f32,
}

fn main() {}
