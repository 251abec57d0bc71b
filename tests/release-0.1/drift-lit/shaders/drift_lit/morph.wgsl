// Morph targets. Their texture holds, row after row, two texels for each vertex of each target:
// what to add to the position, and what to add to the normal.

#import drift_lit::transform::Point

fn morph_texel(targets: texture_2d<f32>, index: u32) -> vec3f {
    let width = textureDimensions(targets).x;
    return textureLoad(targets, vec2u(index % width, index / width), 0).xyz;
}

// Adds one target. `entry` is `target * vertex_count + vertex`. The normal is left unnormalised.
fn morph_point(targets: texture_2d<f32>, entry: u32, weight: f32, point: Point) -> Point {
    return Point(
        point.position + weight * morph_texel(targets, 2u * entry),
        point.normal + weight * morph_texel(targets, 2u * entry + 1u),
        point.tangent,
    );
}
