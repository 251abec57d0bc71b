use drift_types::{GpuStruct, Vertex};

struct Handle;

#[derive(GpuStruct)]
struct Body {
    mass: f64,
    mesh: Handle,
}

#[derive(Vertex)]
struct Corner {
    mesh: Handle,
}

const _: u64 = <f32 as drift_types::Record>::FINGERPRINT;

fn main() {}
