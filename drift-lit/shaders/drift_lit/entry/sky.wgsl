// Draws the sky and the sun behind everything.

#import drift_lit::fullscreen::Screen
#import drift_lit::groups::view::view
#import drift_lit::sky::air_color
#import drift_lit::tone_map::tone_map

fn sky_light(direction: vec3f) -> vec3f {
    let disc = 1.0 - smoothstep(0.012, 0.016, distance(direction, view.to_sun));
    return air_color(view.sky, direction, view.to_sun, view.sun_color) + 8.0 * disc * view.sun_color;
}

@fragment
fn main(in: Screen) -> @location(0) vec4f {
    let light = sky_light(normalize(view.ray_from_clip * vec3f(in.clip, 1.0)));
    return vec4f(tone_map(light, view.exposure, view.tone_map), 1.0);
}
