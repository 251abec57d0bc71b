// A sky of three colours: what is seen in a direction, and the light that it sheds.

#import drift_lit::records::Sky

fn sky_radiance(sky: Sky, direction: vec3f) -> vec3f {
    let pole = select(sky.ground, sky.zenith, direction.y > 0.0);
    let low = 1.0 - abs(direction.y);
    return mix(pole, sky.horizon, low * low * low * low);
}

// What a white, matt surface reflects.
fn sky_ambient(sky: Sky, normal: vec3f) -> vec3f {
    return mix(mix(sky.ground, sky.zenith, 0.5 + 0.5 * normal.y), sky.horizon, 0.2);
}

// The colour of distant air: the sky above the horizon, and a glow about the sun.
fn air_color(sky: Sky, direction: vec3f, to_sun: vec3f, sun_color: vec3f) -> vec3f {
    let glow = pow(max(dot(direction, to_sun), 1e-4), 12.0);
    return sky_radiance(sky, vec3f(direction.x, max(direction.y, 0.0), direction.z)) + 0.12 * glow * sun_color;
}

// The share of a surface's light that the haze replaces with `air_color`.
fn haze_share(sky: Sky, metres: f32) -> f32 {
    return 1.0 - exp(-sky.haze * metres);
}
