// From light to what a display can show. The result is still linear: write it to an sRGB target.

#import drift_lit::records::TONE_MAP_FILMIC

// Narkowicz's fit to the ACES curve.
fn filmic(light: vec3f) -> vec3f {
    return saturate(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14));
}

// `curve` is one of the `TONE_MAP_*` constants.
virtual fn tone_map(light: vec3f, exposure: f32, curve: u32) -> vec3f {
    let exposed = light * exposure;
    return select(exposed, filmic(exposed), curve == TONE_MAP_FILMIC);
}
