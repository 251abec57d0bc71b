// Adds `ToneMap::Neutral` to `tone_map`, wherever a shader that imports this module calls it.

#import drift_lit::tone_map

// The value of `ToneMap::Neutral`, which `drift_lit::records` leaves out.
const TONE_MAP_NEUTRAL: u32 = 2;

// Khronos's PBR Neutral curve. It takes away the 4% that a dielectric reflects, leaves what is then
// below the knee alone, and whitens only what it compresses.
fn neutral(light: vec3f) -> vec3f {
    let knee = 0.76;
    let least = min(min(light.r, light.g), min(light.b, 0.08));
    let color = light - (least - 6.25 * least * least);
    let peak = max(max(color.r, color.g), max(color.b, knee));
    let new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3f(new_peak), color * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

override fn tone_map::tone_map(light: vec3f, exposure: f32, curve: u32) -> vec3f {
    if curve == TONE_MAP_NEUTRAL {
        return neutral(light * exposure);
    }
    return tone_map::tone_map(light, exposure, curve);
}
