// A vertex stage that covers the target. Draw three vertices.

struct Screen {
    @builtin(position) pixel: vec4f,
    // From -1 to 1, with y up.
    @location(0) clip: vec2f,
}

@vertex
fn main(@builtin(vertex_index) index: u32) -> Screen {
    let clip = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(clip, 0.5, 1.0), clip);
}
