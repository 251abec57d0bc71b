// The specular lobes of the metallic-roughness model.
//
// A light's colour is what a white, matt surface that faces it reflects. So the lobes carry a
// factor of π, and a light adds `color * (diffuse + lobe * fresnel) * dot(normal, to_light)`.

// Keeps a highlight wide enough for a pixel to find it.
const LEAST_ROUGHNESS: f32 = 0.045;

fn ggx_alpha(roughness: f32) -> f32 {
    let clamped = clamp(roughness, LEAST_ROUGHNESS, 1.0);
    return clamped * clamped;
}

fn half_vector(to_eye: vec3f, to_light: vec3f) -> vec3f {
    let sum = to_eye + to_light;
    return sum * inverseSqrt(max(dot(sum, sum), 1e-12));
}

// π D V, from the three directions in a frame whose z is the normal.
fn lobe(alpha: vec2f, half_way: vec3f, to_eye: vec3f, to_light: vec3f) -> f32 {
    let squashed = vec3f(half_way.xy / alpha, half_way.z);
    let spread = dot(squashed, squashed);
    let eye = vec3f(to_eye.xy * alpha, max(to_eye.z, 1e-4));
    let light = vec3f(to_light.xy * alpha, max(to_light.z, 1e-4));
    let masking = light.z * length(eye) + eye.z * length(light);
    return 0.5 / max(alpha.x * alpha.y * spread * spread * masking, 1e-12);
}

// A direction's sine and cosine from the normal, which is all that an isotropic lobe needs.
fn polar(normal: vec3f, direction: vec3f) -> vec3f {
    return vec3f(length(cross(normal, direction)), 0.0, dot(normal, direction));
}

// GGX with height-correlated Smith masking, times π.
fn ggx(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let half_way = polar(normal, half_vector(to_eye, to_light));
    let alpha = vec2f(ggx_alpha(roughness));
    return lobe(alpha, half_way, polar(normal, to_eye), polar(normal, to_light));
}

// As `ggx`, but rougher along `grain`, a unit vector at right angles to the normal. At a
// `strength` of 0 it is `ggx`.
fn ggx_anisotropic(
    normal: vec3f,
    grain: vec3f,
    to_eye: vec3f,
    to_light: vec3f,
    roughness: f32,
    strength: f32,
) -> f32 {
    let frame = mat3x3f(grain, cross(normal, grain), normal);
    let across = ggx_alpha(roughness);
    let alpha = vec2f(mix(across, 1.0, strength * strength), across);
    return lobe(alpha, half_vector(to_eye, to_light) * frame, to_eye * frame, to_light * frame);
}

// Schlick's approximation. No real surface reflects less than 2% head on, so below that the
// grazing reflection fades too, and a `reflectance` of 0 is perfectly matt.
fn fresnel(reflectance: vec3f, cosine: f32) -> vec3f {
    let grazing = saturate(50.0 * max(reflectance.r, max(reflectance.g, reflectance.b)));
    let away = 1.0 - saturate(cosine);
    return mix(reflectance, vec3f(grazing), away * away * away * away * away);
}
