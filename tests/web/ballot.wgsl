enable subgroups;

@group(0) @binding(0) var<storage, read_write> number: u32;

@compute @workgroup_size(4)
fn main() {
    number = subgroupAdd(1u);
}
