// Draws a square for each particle: six vertices for each of its slices.
//
// A particle has one slice, and reads the depth buffer. GL cannot read one under MSAA, so there a
// soft particle is several slices, ever deeper, and the depth test fades it by dropping them in turn.

#import drift_lit::ambient_sh::harmonics_ambient
#import drift_lit::environment::unturned
#import drift_lit::groups::particles::{look, particle_map, particle_sampler}
#import drift_lit::groups::pbr_view::{environment_harmonics, pbr_view}
#import drift_lit::groups::view::view
#import drift_lit::particles::{
    age_fade, corner_offset, depth_gap, depth_ray, flipbook_cell, flipbook_uv, near_fade, soft_fade,
}
#import drift_lit::pbr::lights::direct_light
#import drift_lit::pbr::neutral
#import drift_lit::records::ParticleInput
#import drift_lit::scene::lighting::{Surface, direction_to_eye, finish}
#import drift_lit::sky::{haze_share, sky_ambient}
#import drift_lit::tone_map::tone_map
#import drift_lit::transform::unit

// The share of the light from behind that comes through a lit particle.
const TRANSMITTED: f32 = 0.5;
// More would be infinite in a half float.
const BRIGHTEST: f32 = 65504.0;

// Above 1, the depth buffer is not read.
override soft_slices: u32 = 1u;

#ifdef MULTISAMPLED
// GLSL ES has no `textureNumSamples`, and every variant must translate to it.
override sample_count: u32 = 4u;
@group(2) @binding(0) var samples: texture_multisampled_2d<f32>;
#else
@group(2) @binding(0) var depth: texture_2d<f32>;
// On GL a depth texture with no sampler that takes the nearest texel reads as 0.
@group(2) @binding(1) var nearest_sampler: sampler;
#endif

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) in_view: vec3f,
    @location(1) position: vec3f,
    // From the centre on the map, and then on the screen. Both are 1 at the middle of a side.
    @location(2) offsets: vec4f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) cell_slice: vec2u,
}

fn slice_count() -> f32 {
    return select(1.0, f32(soft_slices), look.softness > 0.0);
}

fn in_world(direction: vec3f) -> vec3f {
    return (vec4f(direction, 0.0) * view.clusters.view_from_world).xyz;
}

@vertex
fn vertex(particle: ParticleInput, @builtin(vertex_index) index: u32) -> Varyings {
    var out: Varyings;
    out.clip = vec4f(0.0, 0.0, -1.0, 1.0);
    let center = (view.clusters.view_from_world * vec4f(particle.position, 1.0)).xyz;
    let fade = age_fade(particle.age, particle.lifetime, look.age_fade) * near_fade(-center.z, look.near_fade);
    if !(particle.age >= 0.0 && particle.age < particle.lifetime && particle.size > 0.0 && fade > 0.0) {
        return out;
    }
    // The two triangles have the corners 0, 1, 2 and 1, 2, 3.
    let number = index % 3u + index / 3u % 2u;
    let corner = vec2f(vec2u(number & 1u, number >> 1u)) * 2.0 - 1.0;
    let offset = vec3f(corner_offset(corner, particle.size, particle.rotation), 0.0);
    let slice = index / 6u;
    let projection = view.clusters.clip_from_view;
    out.in_view = center + offset;
    out.position = particle.position + in_world(offset);
    out.clip = projection * vec4f(out.in_view, 1.0);
    if slice_count() > 1.0 && out.clip.w > 0.0 {
        let metres = look.softness * (f32(slice) + 0.5) / slice_count();
        let deeper = projection * vec4f(out.in_view + metres * depth_ray(projection, out.in_view), 1.0);
        out.clip.z = deeper.z / deeper.w * out.clip.w;
    }
    out.offsets = vec4f(corner, 2.0 * offset.xy / particle.size);
    out.color = vec4f(max(particle.color.rgb, vec3f()), saturate(particle.color.a) * fade);
    out.cell_slice = vec2u(flipbook_cell(u32(look.flipbook.x * look.flipbook.y), particle.age, particle.lifetime), slice);
    return out;
}

fn texel_of(in: Varyings) -> vec4f {
    // Filtering must not reach into the next cell.
    let margin = min(0.5 * look.flipbook / vec2f(textureDimensions(particle_map)), vec2f(0.5));
    let uv = clamp(0.5 + vec2f(0.5, -0.5) * in.offsets.xy, margin, 1.0 - margin);
    let texel = textureSample(particle_map, particle_sampler, flipbook_uv(vec2u(look.flipbook), in.cell_slice.x, uv), 0);
    let disc = saturate(1.0 - dot(in.offsets.xy, in.offsets.xy));
    return vec4f(texel.rgb, select(texel.a, disc * disc, look.is_disc != 0u));
}

fn gap_to_scene(in: Varyings) -> f32 {
    let projection = view.clusters.clip_from_view;
#ifdef MULTISAMPLED
    // The depth test drops the samples that are hidden, so the farthest speaks for the rest.
    var gap = 0.0;
    for (var at = 0u; at < sample_count; at++) {
        gap = max(gap, depth_gap(projection, in.in_view, textureLoad(samples, vec2u(in.clip.xy), i32(at)).x));
    }
    return gap;
#else
    let uv = in.clip.xy / vec2f(textureDimensions(depth));
    return depth_gap(projection, in.in_view, textureSampleLevel(depth, nearest_sampler, uv, 0.0).x);
#endif
}

fn ambient(normal: vec3f) -> vec3f {
    if #{ENVIRONMENT} {
        return pbr_view.environment_intensity * harmonics_ambient(environment_harmonics, unturned(pbr_view.turn, normal));
    }
    return sky_ambient(view.sky, normal);
}

// A lit particle is shaded as a matt ball, so that light from the side shows.
fn light_of(in: Varyings, color: vec3f) -> vec3f {
    if #{UNLIT} {
        return color;
    }
    let across = in.offsets.zw;
    var surface: Surface;
    surface.position = in.position;
    surface.to_eye = direction_to_eye(in.position);
    surface.normal = unit(in_world(vec3f(across, sqrt(saturate(1.0 - dot(across, across))))));
    // It is no caster, so it needs no margin against its own shadow.
    surface.plane_normal = view.to_sun;
    surface.diffuse = color;
    surface.roughness = 1.0;
    surface.transmission = TRANSMITTED;
    return direct_light(surface) + color * ambient(surface.normal);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let color = in.color * texel_of(in);
    var alpha = saturate(color.a) / slice_count();
    if soft_slices == 1u {
        alpha *= soft_fade(gap_to_scene(in), look.softness);
    }
    if alpha <= 0.0 {
        discard;
    }
    let light = min(light_of(in, color.rgb), vec3f(BRIGHTEST));
    if look.is_added != 0u {
        // What is behind it has the air's own light already.
        let dimmed = light * (1.0 - haze_share(view.sky, distance(in.position, view.eye)));
        return vec4f(alpha * tone_map(dimmed, view.exposure, view.tone_map), 0.0);
    }
    // Each slice covers an equal part of the pixel, out of what the slices before it have left.
    alpha /= 1.0 - alpha * f32(in.cell_slice.y);
    return vec4f(alpha * finish(light, in.position).rgb, alpha);
}
