#import drift_lit::groups::material::map_sampler
#import drift_lit::pbr::{hooks, maps}
#import drift_lit::transform::Point

// What is added to the light, and in `w` the metres by which vertices rise.
@group(1) @binding(20) var<uniform> glow_and_lift: vec4f;
@group(1) @binding(21) var first: texture_2d_array<f32>;
@group(1) @binding(22) var second: texture_2d_array<f32>;
@group(1) @binding(23) var third: texture_2d_array<f32>;
@group(1) @binding(24) var holes: texture_2d_array<f32>;

override fn hooks::move_vertex(point: Point, vertex: hooks::Vertex) -> Point {
    return Point(point.position + vec3f(0.0, glow_and_lift.w, 0.0), point.normal, point.tangent);
}

override fn maps::read_maps(at: hooks::Fragment) -> hooks::Look {
    var look = maps::plain_look(at);
    look.albedo *= textureSample(first, map_sampler, at.uv, 0).rgb
        * textureSample(second, map_sampler, at.uv, 0).rgb
        * textureSample(third, map_sampler, at.uv, 0).rgb;
    return look;
}

override fn hooks::edit_texels(look: hooks::Look, at: hooks::Fragment) -> hooks::Look {
    var edited = look;
    edited.alpha *= textureSample(holes, map_sampler, at.uv, 0).a;
    return edited;
}

override fn hooks::edit_light(light: vec3f, look: hooks::Look, at: hooks::Fragment) -> vec3f {
    return light + glow_and_lift.rgb;
}
