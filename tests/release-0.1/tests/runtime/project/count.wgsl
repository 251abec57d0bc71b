@id(7) override start: u32 = 0;

@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

@compute @workgroup_size(4)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    numbers[id.x] = start + id.x;
    if #{DOUBLED} {
        numbers[id.x] *= 2u;
    }
}

@compute @workgroup_size(4)
fn zero(@builtin(global_invocation_id) id: vec3u) {
    numbers[id.x] = 0u;
}
