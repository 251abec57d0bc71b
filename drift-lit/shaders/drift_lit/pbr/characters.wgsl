// What `HAIR`, `SKIN` and `EYE` change in the way that a surface takes light. Their maps are in the
// slot of the layer mask, since each has one layer.

#import drift_lit::area_lights::{form_factor, is_empty, visible_rectangle}
#import drift_lit::eye::{cornea_height, iris_shift}
#import drift_lit::groups::material::{clamp_sampler, layer_mask}
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::hair::hair_response
#import drift_lit::maps::{decode_normal, read_map}
#import drift_lit::pbr::hooks::{Fragment, Look}
#import drift_lit::point_lights::range_window
#import drift_lit::records::Panel
#import drift_lit::scene::lighting
#import drift_lit::subsurface::wrapped
#import drift_lit::transform::{tangent_to, unit}

// What `lighting::Surface` has no room for, since it cannot grow.
struct Character {
    strand: vec3f,
    wrap: f32,
    // The normal by which the diffuse colour takes light.
    diffuse_normal: vec3f,
}

var<private> character: Character;

// The share of the iris's radius at which the iris starts to give way to the white.
const LIMBUS: f32 = 0.9;

fn iris_radius_at(uv: vec2f) -> f32 {
    return distance(uv, pbr_material.iris_center) / pbr_material.iris_radius;
}

// The fragment with the UV at which its ray meets the iris. `axis` goes from the iris to the top of
// the cornea.
fn through_cornea(at: Fragment, axis: vec3f) -> Fragment {
    let radius = iris_radius_at(at.uv);
    if radius >= 1.0 {
        return at;
    }
    let forward = unit(axis);
    let shift = iris_shift(forward, at.normal, lighting::direction_to_eye(at.position), length(axis) * cornea_height(radius));
    // The shift in pixels, and so in UV. That needs no tangent, and holds at any scale.
    let world = at.site.world;
    let area = dot(cross(world.along_x, world.along_y), forward);
    let pixels = vec2f(dot(cross(shift, world.along_y), forward), dot(cross(world.along_x, shift), forward));
    let moved = at.uv + mat2x2f(at.site.mesh.along_x, at.site.mesh.along_y) * select(vec2f(0.0), pixels / area, abs(area) > 1e-20);
    var seen = at;
    seen.uv = pbr_material.iris_center + (moved - pbr_material.iris_center) / max(iris_radius_at(moved), 1.0);
    seen.site.mesh.uv = seen.uv;
    return seen;
}

// How much of its wrap and its distances the skin has here.
fn scattering_at(at: Fragment) -> f32 {
    return read_map(layer_mask, clamp_sampler, 0u, at.site.mesh).r;
}

fn strand_at(at: Fragment, normal: vec3f) -> vec3f {
    var flow = pbr_material.strand;
    if pbr_material.has_flow_map != 0u {
        flow = decode_normal(read_map(layer_mask, clamp_sampler, 0u, at.site.mesh), 1.0).xy;
    }
    let along_u = tangent_to(normal, at.tangent.xyz);
    return tangent_to(normal, flow.x * along_u + flow.y * cross(normal, along_u) * select(1.0, -1.0, at.tangent.w < 0.0));
}

// Fills `character` in, and returns the surface to light. `uv` is the fragment's own, on the cornea.
fn as_character(plain: lighting::Surface, look: Look, at: Fragment, uv: vec2f, axis: vec3f) -> lighting::Surface {
    var surface = plain;
    character.diffuse_normal = surface.normal;
    if #{HAIR} {
        character.strand = strand_at(at, look.normal);
    }
    if #{SKIN} {
        character.wrap = pbr_material.wrap * scattering_at(at);
    }
    if #{EYE} {
        // Within the iris the normal map is the iris's, and the cornea is smooth.
        let iris = 1.0 - smoothstep(LIMBUS, 1.0, iris_radius_at(uv));
        character.diffuse_normal = unit(mix(surface.normal, unit(axis) + look.normal - at.normal, iris));
        surface.normal = unit(mix(surface.normal, at.normal, iris));
    }
    return surface;
}

fn without_diffuse(surface: lighting::Surface) -> lighting::Surface {
    var shiny = surface;
    shiny.diffuse = vec3f(0.0);
    return shiny;
}

override fn lighting::response(surface: lighting::Surface, to_light: vec3f) -> vec3f {
    if #{HAIR} {
        return hair_response(character.strand, surface.to_eye, to_light, surface.diffuse, surface.roughness);
    }
    if #{SKIN} || #{EYE} {
        let cosine = dot(character.diffuse_normal, to_light);
        let diffused = wrapped(cosine, character.wrap) + surface.transmission * max(-cosine, 0.0);
        return surface.diffuse * diffused + lighting::response(without_diffuse(surface), to_light);
    }
    return lighting::response(surface, to_light);
}

// The light that a matt surface with this normal takes from a panel.
fn panel_light(panel: Panel, position: vec3f, normal: vec3f) -> vec3f {
    let rectangle = visible_rectangle(panel, position);
    if is_empty(rectangle) {
        return vec3f(0.0);
    }
    return panel.radiance * range_window(distance(position, panel.center), panel.range) * form_factor(rectangle, normal);
}

// A panel is soft already, so skin does not wrap it.
override fn lighting::from_panel(surface: lighting::Surface, panel: Panel) -> vec3f {
    if #{HAIR} {
        let to_light = unit(panel.center - surface.position);
        return panel_light(panel, surface.position, to_light) * lighting::response(surface, to_light);
    }
    if #{EYE} {
        let diffused = surface.diffuse * panel_light(panel, surface.position, character.diffuse_normal);
        return diffused + lighting::from_panel(without_diffuse(surface), panel);
    }
    return lighting::from_panel(surface, panel);
}
