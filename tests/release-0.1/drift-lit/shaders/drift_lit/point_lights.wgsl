// How a light fades with distance.

#import drift_lit::records::{FALLOFF_SMOOTH, PointLight}

// Brings a light to nothing at its range, and leaves it almost whole for the first half of that.
fn range_window(metres: f32, range: f32) -> f32 {
    let squared = (metres * metres) / (range * range);
    let window = saturate(1.0 - squared * squared);
    return window * window;
}

// What to multiply the light's colour by.
fn point_falloff(light: PointLight, metres: f32) -> f32 {
    if light.falloff == FALLOFF_SMOOTH {
        let left = saturate(1.0 - metres / light.range);
        return left * left;
    }
    return range_window(metres, light.range) / max(metres * metres, 0.01);
}
