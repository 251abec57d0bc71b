struct Workgroups {
    x: atomic<u32>,
    y: u32,
    z: u32,
}

@group(0) @binding(0) var<storage, read_write> workgroups: Workgroups;

@compute @workgroup_size(1)
fn main() {
    atomicAdd(&workgroups.x, 1u);
}
