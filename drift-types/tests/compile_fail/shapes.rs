use drift_types::{GpuStruct, Vertex};

#[derive(GpuStruct)]
struct Unit;

#[derive(GpuStruct)]
struct Tuple(f32, f32);

#[derive(GpuStruct)]
struct Empty {}

#[derive(GpuStruct)]
union Either {
    float: f32,
    int: u32,
}

#[derive(GpuStruct)]
enum Never {}

#[derive(GpuStruct)]
enum Shape {
    Circle(f32),
    Square { side: f32 },
}

#[derive(GpuStruct)]
enum Generic<const N: usize> {
    One,
}

#[derive(Vertex)]
enum NotAStruct {
    One,
}

#[derive(Vertex)]
struct NoAttributes {}

#[derive(Vertex)]
struct GenericVertex<T> {
    value: T,
}

fn main() {}
