// The vertex stage of each shader that draws an object as `pbr` does, and how they start a fragment.
// So a shadow or an overlay has the object's shape and holes. The file that includes this one says
// what the `camera()` is.

#import drift_lit::crossfade::{opacity_span, span_keeps, split_span}
#import drift_lit::groups::draw::draw
#import drift_lit::groups::material::material
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::lightmap::lightmap_uv
#import drift_lit::pbr::hooks::{Fragment, Look, Vertex, edit_texels, move_vertex}
#import drift_lit::pbr::maps::read_maps
#import drift_lit::pbr::vertex_data::load_vertex_data
#import drift_lit::records
#import drift_lit::scene::geometry::{Attributes, place, style_of}
#import drift_lit::scene::surface::site_of
#import drift_lit::transform::unit

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Both sets.
    @location(2) uvs: vec4f,
    // The thresholds of the dither that it keeps, and the time.
    @location(3) @interpolate(flat, either) span_and_time: vec3f,
    @location(4) color: vec4f,
    @location(5) tangent: vec4f,
#if MODEL == LIGHTMAP
    @location(6) page_uv: vec2f,
#endif
    // For `EYE`: from the iris to the top of the cornea.
    @location(7) axis: vec3f,
}

// `Draw` cannot grow, so the crossfade is where this kind of object has nothing else. It is 0 for none,
// and otherwise 1 more than the fade, negated for the complement.
fn crossfaded(span: vec2f) -> vec2f {
#ifdef INSTANCED
    let crossfade = draw.morph_weights[0].x;
#else
    let crossfade = draw.frames_per_second;
#endif
    return select(split_span(span, abs(crossfade) - 1.0, crossfade < 0.0), span, crossfade == 0.0);
}

@vertex
fn vertex(
    mesh: records::MeshVertex,
    @builtin(vertex_index) index: u32,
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
#if MODEL == LIGHTMAP
    second: records::LightmapVertex,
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
    let time = camera().time;
    let data = load_vertex_data(index, mesh.uv);
    let placed = place(input, time);
    let point = move_vertex(placed, Vertex(mesh, data.color, data.second_uv, time));
    let style = style_of(input);
    var out: Varyings;
    out.clip = camera().clip_from_world * vec4f(point.position, 1.0);
#ifdef INSTANCED
    // A free or hidden slot has a scale of zero, and must draw nothing however its vertices are moved.
    let axes = records::pose_matrix(pose);
    if all(abs(axes[0]) + abs(axes[1]) + abs(axes[2]) == vec3f()) {
        out.clip = vec4f(0.0, 0.0, -1.0, 1.0);
    }
#endif
    out.position = point.position;
    out.normal = point.normal;
    out.uvs = vec4f(mesh.uv, data.second_uv);
    out.span_and_time = vec3f(crossfaded(opacity_span(style.color.a, style.complement != 0u)), time);
    out.color = data.color * vec4f(style.color.rgb, 1.0);
    out.tangent = point.tangent;
    if #{EYE} {
        // So the axis follows the vertex's own joints, and two eyes can share a mesh and a material.
        var ahead = input;
        ahead.mesh.position += pbr_material.eye_axis;
        out.axis = (place(ahead, time).position - placed.position) * pbr_material.iris_depth;
    }
#if MODEL == LIGHTMAP
    let has_region = any(style.lightmap_region != vec4f(0.0));
    out.page_uv = lightmap_uv(select(material.lightmap_region, style.lightmap_region, has_region), second.uv);
#endif
    return out;
}

fn fragment_of(in: Varyings) -> Fragment {
    let site = site_of(in.uvs.xy, in.position, in.normal);
    // Under MSAA a colour may be taken from beyond the triangle's edge.
    let color = max(in.color, vec4f());
    let time = in.span_and_time.z;
    return Fragment(in.position, site.normal, in.tangent, in.uvs.xy, in.uvs.zw, color, in.clip.xy, time, site);
}

fn look_at(at: Fragment) -> Look {
    var look = read_maps(at);
    look.albedo *= at.color.rgb;
    look.alpha *= at.color.a * pbr_material.alpha;
    look = edit_texels(look, at);
    look.normal = unit(look.normal);
    return look;
}

// The alpha of a fragment that is left out.
const HOLE: f32 = -1.0;

// The share of its pixel that a fragment takes, or `HOLE`.
fn written_alpha(in: Varyings, alpha: f32) -> f32 {
    let span = in.span_and_time.xy;
    let share = span.y - span.x;
    // Each flag guards a `return` of its own. NVIDIA's Vulkan driver has drawn stand-ins wrongly
    // where flags were gathered in a variable.
#ifdef CUTOUT
    let pixels_inside = (alpha - material.cutoff) / max(fwidth(alpha), 1e-4);
    if #{ALPHA} {
        if pbr_material.is_covering != 0u {
            return saturate(pixels_inside + 0.5) * share;
        }
    }
    if alpha < material.cutoff {
        return HOLE;
    }
#endif
    if #{ALPHA} {
        // Glass has the same pixels whether it is blended or shows a backdrop, and so has its overlay.
        if pbr_material.glass_index == 0.0 {
            return saturate(alpha) * share;
        }
    }
    if #{DITHER_OPACITY} {
        return select(HOLE, 1.0, span_keeps(span, in.clip.xy));
    }
    return 1.0;
}
