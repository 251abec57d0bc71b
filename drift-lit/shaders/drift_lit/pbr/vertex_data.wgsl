// Colours, a second UV and joints five to eight. Every vertex location is taken, so they follow the
// targets in the morph texture.
//
// The `w` of that texture's first texel says which of them the mesh has. After the targets and one
// spare texel, each vertex has in turn a texel for its colour, one for its UV, and two for its
// joints and their weights.

#import drift_lit::groups::draw::{draw, joints, morph_targets}
#import drift_lit::records::{VERTEX_PART_COLOR, VERTEX_PART_JOINTS, VERTEX_PART_SECOND_UV}
#import drift_lit::skinning
#import drift_lit::transform::{Point, transform_point}

struct VertexData {
    color: vec4f,
    second_uv: vec2f,
    joints: vec4u,
    weights: vec4f,
}

// Those of the vertex that is being placed, for `skin_point`, whose signature cannot grow.
var<private> current: VertexData;

fn data_texel(index: u32) -> vec4f {
    let width = textureDimensions(morph_targets).x;
    return textureLoad(morph_targets, vec2u(index % width, index / width), 0);
}

// Call it before placing the vertex. A mesh with no second UV has its first, `uv`, in its place.
fn load_vertex_data(vertex: u32, uv: vec2f) -> VertexData {
    var data = VertexData(vec4f(1.0), uv, vec4u(), vec4f());
    if #{VERTEX_DATA} {
        let parts = vec3u(u32(data_texel(0u).w)) & vec3u(VERTEX_PART_COLOR, VERTEX_PART_SECOND_UV, VERTEX_PART_JOINTS);
        let has = min(parts, vec3u(1u));
        let first = 2u * draw.morph_count * draw.vertex_count + 1u + vertex * (has.x + has.y + 2u * has.z);
        if has.x != 0u {
            data.color = data_texel(first);
        }
        if has.y != 0u {
            data.second_uv = data_texel(first + has.x).xy;
        }
        if has.z != 0u {
            data.joints = vec4u(data_texel(first + has.x + has.y));
            data.weights = data_texel(first + has.x + has.y + 1u);
        }
    }
    current = data;
    return data;
}

override fn skinning::skin_point(first: array<mat4x3f, 4>, weights: vec4f, point: Point) -> Point {
    let scale = 1.0 / dot(weights + current.weights, vec4f(1.0));
    var blend = first[0] * weights.x + first[1] * weights.y + first[2] * weights.z + first[3] * weights.w;
    if any(current.weights != vec4f()) {
        for (var at = 0u; at < 4u; at++) {
            blend += joints.matrices[current.joints[at]] * current.weights[at];
        }
    }
    return transform_point(blend * scale, point);
}
