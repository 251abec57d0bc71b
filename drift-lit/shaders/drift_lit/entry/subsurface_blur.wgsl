// Spreads the diffuse light of skin, and multiplies it by the albedo. The result is added to the picture.

#import drift_lit::fullscreen::Screen
#import drift_lit::groups::subsurface::{RINGS, albedos, diffuse_lights, profiles, rings}
#import drift_lit::groups::view::view
#import drift_lit::subsurface::scattered_within

// Skin that is steeper than this to the eye is taken to be across a gap.
const STEEPEST_SLOPE: f32 = 3.0;

struct Tap {
    light: vec3f,
    depth: f32,
    distances: vec3f,
    // 0 where there is no skin.
    material: f32,
}

fn tap_at(pixel: vec2i) -> Tap {
    if any(pixel < vec2i(0)) || any(pixel >= vec2i(textureDimensions(albedos))) {
        return Tap();
    }
    let coverage = max(textureLoad(albedos, pixel, 0).a, 1e-3);
    let light = textureLoad(diffuse_lights, pixel, 0) / coverage;
    let profile = textureLoad(profiles, pixel, 0) / coverage;
    return Tap(light.rgb, light.a, profile.rgb / 1000.0, profile.a);
}

fn pixels_per_metre(depth: f32) -> vec2f {
    let projection = view.clusters.clip_from_view;
    let w = (projection * vec4f(0.0, 0.0, -depth, 1.0)).w;
    return 0.5 * vec2f(textureDimensions(albedos)) * abs(vec2f(projection[0].x, projection[1].y)) / max(w, 1e-6);
}

fn spread(pixel: vec2f, center: Tap) -> vec3f {
    let widest = max(center.distances.r, max(center.distances.g, center.distances.b));
    let scale = pixels_per_metre(center.depth);
    // Nearly all of the light then stays in its pixel.
    if 16.0 * widest * max(scale.x, scale.y) < 1.0 {
        return center.light;
    }
    // A half float's depth is good to this, and a tap may be half a pixel from its place.
    let slack = abs(center.depth) / 512.0 + STEEPEST_SLOPE / min(scale.x, scale.y);
    // Each tap stands for a ring of the widest channel's light, and the pixel itself for the first.
    var within = scattered_within(widest * rings[0].w, center.distances);
    var sum = within * center.light;
    var total = within;
    for (var at = 1u; at < RINGS; at++) {
        let ring = widest * rings[at];
        let weight = max(scattered_within(ring.w, center.distances) - within, vec3f(0.0));
        within += weight;
        let tap = tap_at(vec2i(floor(pixel + ring.xy * scale)));
        if abs(tap.material - center.material) < 0.5 && abs(tap.depth - center.depth) <= STEEPEST_SLOPE * ring.z + slack {
            sum += weight * tap.light;
            total += weight;
        }
    }
    return sum / total;
}

@fragment
fn main(in: Screen) -> @location(0) vec4f {
    let albedo = textureLoad(albedos, vec2i(in.pixel.xy), 0);
    if albedo.a == 0.0 {
        discard;
    }
    return vec4f(albedo.rgb * spread(in.pixel.xy, tap_at(vec2i(in.pixel.xy))), 0.0);
}
