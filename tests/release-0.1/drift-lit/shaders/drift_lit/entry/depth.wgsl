// Draws a shadow caster.

#import drift_lit::groups::caster::caster
#import drift_lit::records
#import drift_lit::scene::geometry::{Attributes, place, style_of}
#import drift_lit::scene::surface::{is_hole, site_of}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat, either) fade: vec2f,
}

@vertex
fn vertex(
    mesh: records::MeshVertex,
#ifdef MORPHED
    @builtin(vertex_index) index: u32,
#endif
#ifdef SKINNED
    skin: records::SkinVertex,
#endif
#ifdef ANIMATED
    bone: records::BoneVertex,
#endif
#ifdef INSTANCED
    pose: records::Pose,
    instance: records::StyleInput,
#endif
) -> Varyings {
    let input = Attributes(
        mesh,
#ifdef MORPHED
        index,
#endif
#ifdef SKINNED
        skin,
#endif
#ifdef ANIMATED
        bone,
#endif
#ifdef INSTANCED
        pose,
        instance,
#endif
    );
    let point = place(input, caster.time);
    let style = style_of(input);
    let clip = caster.clip_from_world * vec4f(point.position, 1.0);
    return Varyings(clip, point.position, point.normal, mesh.uv, vec2f(style.color.a, f32(style.complement)));
}

@fragment
fn fragment(in: Varyings) {
    if is_hole(site_of(in.uv, in.position, in.normal), in.clip.xy, in.fade) {
        discard;
    }
}
