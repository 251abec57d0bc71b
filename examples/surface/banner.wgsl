// A chequered banner that waves in the wind, and is burning away from its free end.

#import drift_lit::pbr::hooks::{Fragment, Look, Vertex}
#import drift_lit::pbr::hooks
#import drift_lit::transform::Point

// The metres by which the free end swings, and the share that has burnt.
@group(1) @binding(20) var<uniform> swing_and_burnt: vec4f;

// How far a fragment is from the fire's edge, in UV.
fn unburnt(at: Fragment) -> f32 {
    return 1.0 - at.uv.x - swing_and_burnt.y + 0.05 * sin(19.0 * at.uv.y) + 0.04 * sin(43.0 * at.uv.y);
}

override fn hooks::move_vertex(point: Point, vertex: Vertex) -> Point {
    let phase = 9.0 * vertex.mesh.uv.x - 3.0 * vertex.time;
    let swing = swing_and_burnt.x * vertex.mesh.uv.x;
    let normal = normalize(point.normal - 4.5 * swing * cos(phase) * point.tangent.xyz);
    return Point(point.position + swing * sin(phase) * point.normal, normal, point.tangent);
}

override fn hooks::edit_texels(look: Look, at: Fragment) -> Look {
    var edited = look;
    let checks = sin(40.0 * at.uv.x + 22.0 * at.uv.y) * sin(40.0 * at.uv.x - 22.0 * at.uv.y);
    edited.albedo *= mix(vec3f(0.02, 0.2, 0.22), vec3f(0.6, 0.45, 0.2), smoothstep(-0.1, 0.1, checks));
    edited.albedo *= smoothstep(0.0, 0.2, unburnt(at));
    edited.alpha = 0.5 + unburnt(at);
    return edited;
}

override fn hooks::edit_light(light: vec3f, look: Look, at: Fragment) -> vec3f {
    return light + vec3f(30.0, 6.0, 0.6) * (1.0 - smoothstep(0.0, 0.025, unburnt(at)));
}
