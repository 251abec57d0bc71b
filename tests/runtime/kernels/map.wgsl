@group(0) @binding(0) var<storage, read_write> values: array<#{ELEMENT}>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&values) {
        values[id.x] = #{APPLY}(values[id.x]);
    }
}
