// Light from a cube whose mip levels are filtered for ever rougher surfaces.

// The side of the roughest level is 2 to this power.
const ROUGHEST_LEVEL_BITS: f32 = 3.0;

// The index of the last level of an environment whose first is `side` texels across.
fn last_level(side: u32) -> f32 {
    return round(log2(f32(side))) - ROUGHEST_LEVEL_BITS;
}

// The radiance about `direction`, as a surface of this roughness gathers it.
fn filtered_radiance(map: texture_cube<f32>, map_sampler: sampler, direction: vec3f, roughness: f32) -> vec3f {
    return textureSampleLevel(map, map_sampler, direction, roughness * last_level(textureDimensions(map).x)).rgb;
}

// A direction of the world in an environment that is turned about y. `turn` is a cosine and a sine.
fn unturned(turn: vec2f, direction: vec3f) -> vec3f {
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// A surface reflects `reflectance * x + y` of an even light in one bounce. It is Karis's fit.
fn split_sum(roughness: f32, cosine: f32) -> vec2f {
    let r = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(r.x * r.x, exp2(-9.28 * saturate(cosine))) * r.x + r.y;
    return max(vec2f(-1.04, 1.04) * grazing + r.zw, vec2f(0.0));
}

// The shares of an environment's light that a surface reflects as a highlight.
struct Bounces {
    // It leaves along the mirror direction.
    first: vec3f,
    // They leave in all directions.
    further: vec3f,
}

// Fdez-Agüera's account of multiple scattering, with which white metal loses no light.
fn bounces(reflectance: vec3f, roughness: f32, cosine: f32) -> Bounces {
    let fit = split_sum(roughness, cosine);
    let first = reflectance * fit.x + fit.y;
    let missing = 1.0 - fit.x - fit.y;
    let mean_fresnel = reflectance + (1.0 - reflectance) / 21.0;
    return Bounces(first, missing * first * mean_fresnel / (1.0 - missing * mean_fresnel));
}
