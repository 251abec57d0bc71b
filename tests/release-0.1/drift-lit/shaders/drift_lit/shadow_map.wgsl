// Reads an orthographic shadow map.

#import drift_lit::records::ShadowView

// A plane that is steeper than this to the light is taken to be this steep.
const STEEPEST_SLOPE: f32 = 8.0;

// A point that may be in shadow, and the plane of the triangle that it is on.
struct Receiver {
    position: vec3f,
    plane_normal: vec3f,
}

// How a plane's depth grows across a map and down it, from its normal along those three axes.
fn depth_slope(normal: vec3f) -> vec2f {
    let least_facing = max(length(normal.xy) / STEEPEST_SLOPE, 1e-6);
    let facing = select(-1.0, 1.0, normal.z > 0.0) * max(abs(normal.z), least_facing);
    return -normal.xy / facing;
}

// The share of the light that reaches a receiver, from nine filtered taps. Each tap is compared
// with the receiver's plane at that tap, less `bias` metres, so a slope does not shadow itself.
// Outside the map all is lit. A receiver beyond the far plane is still shadowed.
fn shadow_visibility(
    map: texture_depth_2d_array,
    comparison: sampler_comparison,
    layer: u32,
    light: ShadowView,
    bias: f32,
    receiver: Receiver,
) -> f32 {
    let clip = (light.clip_from_world * vec4f(receiver.position, 1.0)).xyz;
    if any(abs(clip.xy) > vec2f(1.0)) {
        return 1.0;
    }
    let uv = vec2f(0.5, -0.5) * clip.xy + 0.5;
    let texel = light.texel_size / light.width;

    let turned = (light.clip_from_world * vec4f(receiver.plane_normal, 0.0)).xyz;
    let normal = turned * vec3f(0.5 * light.width, -0.5 * light.width, light.depth_span);
    let metres_per_texel = depth_slope(normal) * light.texel_size;
    // A filtered tap compares one depth with four texels, each up to a texel away.
    let margin = bias + abs(metres_per_texel.x) + abs(metres_per_texel.y);

    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1));
        let depth = clip.z + (dot(metres_per_texel, offset) - margin) / light.depth_span;
        lit += textureSampleCompareLevel(map, comparison, uv + offset * texel, layer, min(depth, 1.0));
    }
    return lit / 9.0;
}

// 1 in the middle of a map, falling to 0 over the outer tenth of the way to its border.
fn border_fade(light: ShadowView, position: vec3f) -> f32 {
    let reach = abs((light.clip_from_world * vec4f(position, 1.0)).xy);
    return saturate(10.0 * (1.0 - max(reach.x, reach.y)));
}
