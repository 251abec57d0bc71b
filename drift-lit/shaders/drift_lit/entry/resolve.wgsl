// Adds bloom to a scene's light, exposes it and tone maps it.

#import drift_lit::fullscreen::Screen
#import drift_lit::groups::resolve::{grading, linear_sampler, smaller, source}
#import drift_lit::pbr::neutral
#import drift_lit::tone_map::tone_map

@fragment
fn main(in: Screen) -> @location(0) vec4f {
    let uv = 0.5 + vec2f(0.5, -0.5) * in.clip;
    let light = clamp(textureSampleLevel(source, linear_sampler, uv, 0.0).rgb, vec3f(0.0), vec3f(65504.0));
    let bloom = grading.intensity * textureSampleLevel(smaller, linear_sampler, uv, 0.0).rgb;
    return vec4f(tone_map(light + bloom, grading.exposure, grading.tone_map), 1.0);
}
