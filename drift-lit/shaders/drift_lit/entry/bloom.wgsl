// The passes of bloom, after Jimenez. A draw's first vertex is three times its level.

#import drift_lit::groups::resolve::{grading, linear_sampler, smaller, source}

const TENT_RADIUS: f32 = 0.005;
const LAST_LEVEL: u32 = 5u;

struct Texel {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) level: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Texel {
    let corner = index % 3u;
    let clip = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Texel(vec4f(clip, 0.5, 1.0), 0.5 + vec2f(0.5, -0.5) * clip, index / 3u);
}

// The share of each pixel that blooms. It is taken before any filter, or a lone spark would not.
@fragment
fn threshold(in: Texel) -> @location(0) vec4f {
    // One pixel that is infinite would spread over the whole picture.
    let light = clamp(textureLoad(source, vec2u(in.pixel.xy), 0).rgb, vec3f(0.0), vec3f(65504.0));
    let brightest = max(light.r, max(light.g, light.b));
    let width = select(max(brightest, grading.threshold), grading.ramp, grading.ramp > 0.0);
    return vec4f(light * saturate((brightest - grading.threshold) / width), 1.0);
}

fn tap(uv: vec2f, x: f32, y: f32) -> vec3f {
    return textureSampleLevel(source, linear_sampler, uv + vec2f(x, y) / vec2f(textureDimensions(source)), 0.0).rgb;
}

// A tap times its weight, with the weight in `w`. The first level counts a tap less the brighter it
// is, so that sparks do not flicker.
fn weighted(in: Texel, x: f32, y: f32) -> vec4f {
    let light = tap(in.uv, x, y);
    let luma = dot(light, vec3f(0.2126, 0.7152, 0.0722));
    return vec4f(light, 1.0) * select(1.0, 1.0 / (1.0 + luma), in.level == 0u);
}

fn mean(sum: vec4f) -> vec4f {
    return sum / sum.w;
}

// Thirteen taps, as five boxes of four that overlap.
@fragment
fn halve(in: Texel) -> @location(0) vec4f {
    let center = weighted(in, 0.0, 0.0);
    let left = weighted(in, -2.0, 0.0);
    let right = weighted(in, 2.0, 0.0);
    let above = weighted(in, 0.0, -2.0);
    let below = weighted(in, 0.0, 2.0);
    let inner = weighted(in, -1.0, -1.0) + weighted(in, 1.0, -1.0) + weighted(in, -1.0, 1.0) + weighted(in, 1.0, 1.0);
    let outer = mean(center + left + above + weighted(in, -2.0, -2.0))
        + mean(center + right + above + weighted(in, 2.0, -2.0))
        + mean(center + left + below + weighted(in, -2.0, 2.0))
        + mean(center + right + below + weighted(in, 2.0, 2.0));
    return 0.5 * mean(inner) + 0.125 * outer;
}

// A level's share of the mean, and that of all the smaller ones through a tent.
@fragment
fn gather(in: Texel) -> @location(0) vec4f {
    var sum = grading.tints[in.level] * tap(in.uv, 0.0, 0.0) / f32(LAST_LEVEL + 1u);
    if in.level < LAST_LEVEL {
        for (var index = 0; index < 9; index++) {
            let offset = vec2f(f32(index % 3 - 1), f32(index / 3 - 1));
            let weight = (2.0 - abs(offset.x)) * (2.0 - abs(offset.y)) / 16.0;
            sum += weight * textureSampleLevel(smaller, linear_sampler, in.uv + TENT_RADIUS * offset, 0.0).rgb;
        }
    }
    return vec4f(min(sum, vec3f(65504.0)), 1.0);
}
