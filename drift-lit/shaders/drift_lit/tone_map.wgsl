// From light to what a display can show. The result is still linear: write it to an sRGB target.

#import drift_lit::records::{TONE_MAP_FILMIC, TONE_MAP_NEUTRAL}

// Narkowicz's fit to the ACES curve.
fn filmic(light: vec3f) -> vec3f {
    return saturate(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14));
}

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

// `curve` is one of the `TONE_MAP_*` constants.
fn tone_map(light: vec3f, exposure: f32, curve: u32) -> vec3f {
    let exposed = light * exposure;
    if curve == TONE_MAP_NEUTRAL {
        return neutral(exposed);
    }
    return select(exposed, filmic(exposed), curve == TONE_MAP_FILMIC);
}
