use drift_types::GpuStruct;

#[derive(GpuStruct)]
#[gpu(unifrom, name)]
struct Sky {
    #[gpu]
    bare: f32,
    #[gpu(align = 16, align = 32)]
    twice: f32,
    #[gpu(skip, size = 8)]
    skipped: f32,
    #[gpu(skip = true)]
    valued: f32,
}

#[derive(GpuStruct)]
struct Metres(#[gpu(size = 8)] f32);

fn main() {}
