// Baked light, with a direction that lets normal maps show.

// `region` has the scale in `xy` and the bias in `zw`.
fn lightmap_uv(region: vec4f, uv: vec2f) -> vec2f {
    return uv * region.xy + region.zw;
}

// What a white, matt surface reflects. The page was baked for `mesh_normal`; `normal` gets more of
// it or less as it turns to the light or away.
fn sample_lightmap(
    irradiance: texture_2d<f32>,
    directions: texture_2d<f32>,
    linear_sampler: sampler,
    uv: vec2f,
    mesh_normal: vec3f,
    normal: vec3f,
) -> vec3f {
    let direction = textureSampleLevel(directions, linear_sampler, uv, 0.0).xyz;
    let turn = max(1.0 + dot(normal, direction), 0.1) / max(1.0 + dot(mesh_normal, direction), 0.1);
    return textureSampleLevel(irradiance, linear_sampler, uv, 0.0).rgb * turn;
}
