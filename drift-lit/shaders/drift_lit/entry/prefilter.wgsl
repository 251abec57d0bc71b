// The render passes that make an environment. A draw of three vertices fills one face of one level,
// and its first vertex is three times `6 * level + face`.

#import drift_lit::environment::last_level
#import drift_lit::transform::tangent_to

const PI: f32 = 3.14159265;
const GOLDEN_ANGLE: f32 = 2.39996323;
// The side of the level that harmonics are projected from.
const PROJECTED_SIDE: u32 = 16u;

@group(0) @binding(0) var picture: texture_2d_array<f32>;
@group(0) @binding(1) var cube: texture_cube<f32>;
@group(0) @binding(2) var linear_sampler: sampler;

struct Texel {
    @builtin(position) pixel: vec4f,
    // From -1 to 1, with y down the face.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) level_and_face: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Texel {
    let corner = index % 3u;
    let clip = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Texel(vec4f(clip, 0.5, 1.0), vec2f(clip.x, -clip.y), vec2u(index / 18u, index / 3u % 6u));
}

// Not of unit length: its largest coordinate is 1.
fn direction_at(face: u32, at: vec2f) -> vec3f {
    let side = select(1.0, -1.0, face % 2u == 1u);
    let across_x = vec3f(side, -at.y, -side * at.x);
    let across_y = vec3f(at.x, side, side * at.y);
    let across_z = vec3f(side * at.x, -at.y, side);
    return select(select(across_z, across_y, face < 4u), across_x, face < 2u);
}

// Sixteen samples, so that a sun in a panorama that is finer than the cube is not missed.
@fragment
fn from_panorama(in: Texel) -> @location(0) vec4f {
    let size = abs(dpdx(in.at.x));
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < 16u; tap++) {
        let offset = (vec2f(f32(tap % 4u), f32(tap / 4u)) - 1.5) * 0.25 * size;
        let ray = normalize(direction_at(in.level_and_face.y, in.at + offset));
        let uv = vec2f(0.5 + atan2(ray.x, -ray.z) / (2.0 * PI), acos(clamp(ray.y, -1.0, 1.0)) / PI);
        sum += textureSampleLevel(picture, linear_sampler, uv, 0u, 0.0).rgb;
    }
    return vec4f(sum / 16.0, 1.0);
}

// A cube's face is the mirror image of what a camera at its centre sees.
@fragment
fn from_capture(in: Texel) -> @location(0) vec4f {
    return textureSampleLevel(picture, linear_sampler, 0.5 + vec2f(-0.5, 0.5) * in.at, 0u, 0.0);
}

// `cube` is the level before.
@fragment
fn halve(in: Texel) -> @location(0) vec4f {
    return textureSampleLevel(cube, linear_sampler, direction_at(in.level_and_face.y, in.at), 0.0);
}

// The GGX lobe of a surface that is seen head on. Each sample reads the level of `cube` whose texels
// are as far apart as the samples are there.
@fragment
fn blur(in: Texel) -> @location(0) vec4f {
    let normal = normalize(direction_at(in.level_and_face.y, in.at));
    if in.level_and_face.x == 0u {
        return textureSampleLevel(cube, linear_sampler, normal, 0.0);
    }
    let side = textureDimensions(cube).x;
    let roughness = f32(in.level_and_face.x) / last_level(side);
    let alpha_squared = roughness * roughness * roughness * roughness;
    let tangent = tangent_to(normal, vec3f(0.0));
    let frame = mat3x3f(tangent, cross(normal, tangent), normal);
    let texel_angle = 4.0 * PI / (6.0 * f32(side * side));
    // Each level has a quarter of the texels, so it can afford twice the samples.
    let samples = 64u << min(in.level_and_face.x, 4u);
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < samples; tap++) {
        let share = (f32(tap) + 0.5) / f32(samples);
        let cosine_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        let weight = 2.0 * cosine_squared - 1.0;
        if weight > 0.0 {
            let turn = f32(tap) * GOLDEN_ANGLE % (2.0 * PI);
            let ray = frame * vec3f(vec2f(cos(turn), sin(turn)) * sqrt(max(1.0 - weight * weight, 0.0)), weight);
            let spread = 1.0 + (alpha_squared - 1.0) * cosine_squared;
            let sample_angle = 4.0 * PI * spread * spread / (alpha_squared * f32(samples));
            let level = max(0.5 * log2(sample_angle / texel_angle), 0.0);
            sum += weight * vec4f(textureSampleLevel(cube, linear_sampler, ray, level).rgb, 1.0);
        }
    }
    return sum / sum.w;
}

// Each of nine pixels in a row is one coefficient of `records::Harmonics`. They are written as
// bits, since not every device can draw to whole floats.
@fragment
fn project(in: Texel) -> @location(0) vec4u {
    let level = round(log2(f32(textureDimensions(cube).x / PROJECTED_SIDE)));
    var sum = vec4f(0.0);
    for (var index = 0u; index < 6u * PROJECTED_SIDE * PROJECTED_SIDE; index++) {
        let cell = vec2u(index, index / PROJECTED_SIDE) % PROJECTED_SIDE;
        let at = (2.0 * vec2f(cell) + 1.0) / f32(PROJECTED_SIDE) - 1.0;
        let ray = direction_at(index / (PROJECTED_SIDE * PROJECTED_SIDE), at);
        let n = normalize(ray);
        var basis = array(
            0.282095, 0.488603 * n.y, 0.488603 * n.z, 0.488603 * n.x,
            1.092548 * n.x * n.y, 1.092548 * n.y * n.z, 0.315392 * (3.0 * n.z * n.z - 1.0),
            1.092548 * n.x * n.z, 0.546274 * (n.x * n.x - n.y * n.y),
        );
        let radiance = textureSampleLevel(cube, linear_sampler, n, level).rgb;
        sum += vec4f(radiance * basis[u32(in.pixel.x)], 1.0) / (dot(ray, ray) * length(ray));
    }
    return bitcast<vec4u>(sum * (4.0 * PI / sum.w));
}
