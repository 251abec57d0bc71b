@group(0) @binding(0) var<storage, read_write> number: u32;

@compute @workgroup_size(1)
fn main() {
    number = 21u;
#ifdef DOUBLED
    number *= 2u;
#endif
}
