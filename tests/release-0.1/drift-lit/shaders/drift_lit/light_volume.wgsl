// Distant lights, baked into bricks of 4 by 4 by 4 samples. Neighbouring bricks repeat the samples
// on the face that they share, so filtering never leaves a brick.

#import drift_lit::records::Volume

struct BakedLight {
    color: vec3f,
    // Towards the light. It is shorter than 1 where light comes from several sides.
    direction: vec3f,
}

// `cells` holds each cell's brick in `xyz`, and 0 in `w` where no light reaches. `colors` and
// `directions` are multiplied by the validity in the alpha of `colors`.
fn sample_volume(
    volume: Volume,
    cells: texture_3d<u32>,
    colors: texture_3d<f32>,
    directions: texture_3d<f32>,
    linear_sampler: sampler,
    position: vec3f,
) -> BakedLight {
    let at = (position - volume.origin) / volume.cell_size;
    if any(at < vec3f(0.0)) || any(at >= vec3f(textureDimensions(cells))) {
        return BakedLight();
    }
    let brick = textureLoad(cells, vec3u(at), 0);
    if brick.w == 0u {
        return BakedLight();
    }
    let uvw = (vec3f(brick.xyz) * 4.0 + 0.5 + 3.0 * fract(at)) / vec3f(textureDimensions(colors));
    let color = textureSampleLevel(colors, linear_sampler, uvw, 0.0);
    let direction = textureSampleLevel(directions, linear_sampler, uvw, 0.0).xyz;
    // Samples inside solids have no say, so that they darken nothing near them.
    let validity = max(color.a, 1e-3);
    return BakedLight(color.rgb / validity, direction / validity);
}

// What a white, matt surface reflects.
fn shade_baked(light: BakedLight, normal: vec3f) -> vec3f {
    let scattered = 0.25 * max(1.0 - length(light.direction), 0.0);
    return light.color * (max(dot(normal, light.direction), 0.0) + scattered);
}

// The volume's share at this distance from the eye. The exact lights have the rest.
fn baked_share(volume: Volume, metres: f32) -> f32 {
    let t = saturate((metres - volume.fade_start) / (volume.fade_end - volume.fade_start));
    return t * t * (3.0 - 2.0 * t);
}
