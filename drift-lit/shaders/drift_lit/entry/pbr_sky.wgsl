// Draws the environment, or else the sky and the sun, wherever nothing nearer has been drawn.

#import drift_lit::environment::{filtered_radiance, unturned}
#import drift_lit::fullscreen::Screen
#import drift_lit::groups::pbr_view::{environment_map, environment_sampler, pbr_view}
#import drift_lit::groups::view::view
#import drift_lit::pbr::neutral
#import drift_lit::sky::air_color
#import drift_lit::tone_map::tone_map

override far_depth: f32 = 1.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let clip = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(clip, far_depth, 1.0), clip);
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let direction = normalize(view.ray_from_clip * vec3f(in.clip, 1.0));
    let disc = 1.0 - smoothstep(0.012, 0.016, distance(direction, view.to_sun));
    var light = air_color(view.sky, direction, view.to_sun, view.sun_color) + 8.0 * disc * view.sun_color;
    if pbr_view.shows_environment != 0u {
        let seen = filtered_radiance(environment_map, environment_sampler, unturned(pbr_view.turn, direction), pbr_view.sky_blur);
        light = pbr_view.environment_intensity * seen;
    }
    return vec4f(tone_map(light, view.exposure, view.tone_map), 1.0);
}
