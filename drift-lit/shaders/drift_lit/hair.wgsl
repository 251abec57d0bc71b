// The light that a strand of hair sends to the eye: Karis's fit to Marschner's three lobes.

#import drift_lit::brdf::{LEAST_ROUGHNESS, half_vector}

// The tilt of the strand's scales, by which the lobes move apart.
const SHIFT: f32 = 0.035;

// Each is the share of a light's colour that goes to the eye. No cosine multiplies them.
struct HairLobes {
    // Off the surface: the white highlight.
    reflected: vec3f,
    // Straight through: the glow against the light.
    transmitted: vec3f,
    // In, off the far side and out: the coloured highlight.
    returned: vec3f,
}

// π times a normalised Gaussian.
fn along_strand(offset: f32, width: f32) -> f32 {
    return 1.2533141 * exp(-0.5 * offset * offset / (width * width)) / width;
}

fn hair_fresnel(cosine: f32) -> f32 {
    let away = 1.0 - saturate(cosine);
    return mix(0.0465, 1.0, away * away * away * away * away);
}

// `strand` is the unit vector from the root towards the tip.
fn hair_lobes(strand: vec3f, to_eye: vec3f, to_light: vec3f, color: vec3f, roughness: f32) -> HairLobes {
    let sines = clamp(vec2f(dot(strand, to_light), dot(strand, to_eye)), vec2f(-1.0), vec2f(1.0));
    let cosines = sqrt(max(1.0 - sines * sines, vec2f(1e-8)));
    let slope = sines.x + sines.y;
    // The cosines of the angle around the strand, and of half the difference of the slopes.
    let around = clamp((dot(to_light, to_eye) - sines.x * sines.y) / (cosines.x * cosines.y), -1.0, 1.0);
    let across = sqrt(max(0.5 + 0.5 * (cosines.x * cosines.y + sines.x * sines.y), 1e-4));
    let rough = clamp(roughness, LEAST_ROUGHNESS, 1.0);
    let width = rough * rough;
    let absorbing = clamp(color, vec3f(1e-8), vec3f(1.0));

    let outer = hair_fresnel(dot(to_light, half_vector(to_eye, to_light)));
    let reflected = along_strand(slope + 2.0 * SHIFT, width) * sqrt(0.5 + 0.5 * around) * outer / 4.0;
    let entering = 1.0 - hair_fresnel(across);
    let transmitted = along_strand(slope - SHIFT, width / 2.0) * exp(-3.65 * around - 3.98) * entering * entering;
    let inner = hair_fresnel(across / 2.0);
    let returned = along_strand(slope - 4.0 * SHIFT, 2.0 * width) * exp(17.0 * around - 16.78) * (1.0 - inner) * (1.0 - inner) * inner;
    return HairLobes(
        vec3f(reflected),
        transmitted * pow(absorbing, vec3f(0.5 / across)),
        returned * pow(absorbing, vec3f(0.8 / across)),
    );
}

fn hair_response(strand: vec3f, to_eye: vec3f, to_light: vec3f, color: vec3f, roughness: f32) -> vec3f {
    let lobes = hair_lobes(strand, to_eye, to_light, color, roughness);
    return lobes.reflected + lobes.transmitted + lobes.returned;
}
