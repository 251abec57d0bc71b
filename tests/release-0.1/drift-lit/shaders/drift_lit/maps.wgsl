// Reads texture maps with explicit gradients, which is allowed in any branch.

// A place on a map, and how far it moves from one pixel to the next.
struct MapPoint {
    uv: vec2f,
    along_x: vec2f,
    along_y: vec2f,
}

// Takes derivatives, so call it in uniform control flow.
fn map_point(uv: vec2f) -> MapPoint {
    return MapPoint(uv, dpdx(uv), dpdy(uv));
}

fn repeated(at: MapPoint, repeat: f32) -> MapPoint {
    return MapPoint(at.uv * repeat, at.along_x * repeat, at.along_y * repeat);
}

fn read_map(map: texture_2d_array<f32>, map_sampler: sampler, slice: u32, at: MapPoint) -> vec4f {
    return textureSampleGrad(map, map_sampler, at.uv, slice, at.along_x, at.along_y);
}

// A normal map's texel in tangent space, in glTF's convention: red is to the right and green is up
// the image. 128 is exactly flat, and blue is not read, so that two-channel formats work.
fn decode_normal(texel: vec4f, scale: f32) -> vec3f {
    let tilt = (texel.xy * 255.0 - 128.0) / 127.0;
    return vec3f(tilt * scale, sqrt(max(1.0 - dot(tilt, tilt), 1e-4)));
}
