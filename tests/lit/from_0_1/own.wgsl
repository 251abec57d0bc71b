// Imports modules, and none of the library's shaders or groups.

#import drift_lit::brdf::ggx
#import drift_lit::fullscreen::Screen
#import drift_lit::records
#import drift_lit::tone_map::tone_map

@group(0) @binding(0) var<uniform> view: records::View;

@fragment
fn main(in: Screen) -> @location(0) vec4f {
    let light = view.sun_color * ggx(vec3f(0.0, 0.0, 1.0), normalize(vec3f(in.clip, 1.0)), view.to_sun, 0.5);
    let curve = select(view.tone_map, records::TONE_MAP_LINEAR, in.clip.x < 0.0);
    return vec4f(tone_map(light, view.exposure, curve), 1.0);
}
