// Draws the sky and the sun behind everything.

#import drift_lit::fullscreen::Screen
#import drift_lit::groups::view::view
#import drift_lit::sky::air_color
#import drift_lit::tone_map::tone_map

@fragment
fn main(in: Screen) -> @location(0) vec4f {
    let direction = normalize(view.ray_from_clip * vec3f(in.clip, 1.0));
    let disc = 1.0 - smoothstep(0.012, 0.016, distance(direction, view.to_sun));
    let light = air_color(view.sky, direction, view.to_sun, view.sun_color) + 8.0 * disc * view.sun_color;
    return vec4f(tone_map(light, view.exposure, view.tone_map), 1.0);
}
