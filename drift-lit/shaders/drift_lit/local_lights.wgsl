// Spots, and the tiles of a shadow map that spots, points and area lights cast into.

#import drift_lit::records::{Lamp, Tile}
#import drift_lit::shadow_map::Receiver
#import drift_lit::transform::unit

// How far filtering reaches from a receiver, in texels.
const FILTER_REACH: f32 = 3.0;

// The share of a light that its cone lets out along the unit vector `from_light`.
fn cone_share(lamp: Lamp, from_light: vec3f) -> f32 {
    let share = saturate(dot(lamp.direction, from_light) * lamp.cone_scale + lamp.cone_offset);
    return share * share;
}

// Which of a point's six tiles holds a direction: +x, -x, +y, -y, +z or -z.
fn cube_face(direction: vec3f) -> u32 {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2u * axis + u32(direction[axis] < 0.0);
}

// Where to look a receiver up, so that its own plane shadows none of the taps: off that plane, and
// `bias` metres towards the light.
fn lifted(receiver: Receiver, light: vec3f, tile: Tile, bias: f32) -> vec3f {
    let offset = light - receiver.position;
    let to_light = unit(offset);
    let facing = dot(receiver.plane_normal, to_light);
    let reach = FILTER_REACH * tile.spread * length(offset) * sqrt(saturate(1.0 - facing * facing));
    return receiver.position + receiver.plane_normal * select(-reach, reach, facing > 0.0) + to_light * bias;
}

// The share of a light that reaches `position`, from nine filtered taps. Outside the tile all is lit.
fn tile_visibility(map: texture_depth_2d_array, comparison: sampler_comparison, tile: Tile, position: vec3f) -> f32 {
    let clip = tile.clip_from_world * vec4f(position, 1.0);
    if any(abs(clip.xy) >= vec2f(clip.w)) {
        return 1.0;
    }
    let at = clip.xyz / clip.w;
    let center = (vec2f(0.5, -0.5) * at.xy + 0.5) * tile.size;
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * tile.texel;
        let inside = clamp(center + offset, vec2f(0.5 * tile.texel), vec2f(tile.size - 0.5 * tile.texel));
        lit += textureSampleCompareLevel(map, comparison, tile.corner + inside, tile.layer, saturate(at.z));
    }
    return lit / 9.0;
}
