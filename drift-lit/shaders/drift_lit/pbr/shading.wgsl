// How `pbr`, `glass` and `subsurface` light a fragment. Each includes this file.

#import <stages.wgsl>
#import drift_lit::ambient_sh::harmonics_ambient
#import drift_lit::environment::{bounces, filtered_radiance, unturned}
#import drift_lit::glass::glass_share
#import drift_lit::groups::draw::draw
#import drift_lit::groups::material::{clamp_sampler, lightmap_directions, lightmap_irradiance, material}
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::groups::pbr_view::{environment_harmonics, environment_map, environment_sampler, pbr_view}
#import drift_lit::groups::view::view
#import drift_lit::lightmap::sample_lightmap
#import drift_lit::pbr::characters::{as_character, character}
#import drift_lit::pbr::hooks::{Fragment, Look}
#import drift_lit::pbr::lights::direct_light
#import drift_lit::pbr::neutral
#import drift_lit::records::Caster
#import drift_lit::scene::lighting::{Surface, direction_to_eye, sky_reflection}
#import drift_lit::sky::{air_color, haze_share, sky_ambient}
#import drift_lit::tone_map::tone_map
#import drift_lit::transform::{tangent_to, unit}

// More would be infinite in a half float, and no number once it is blended or filtered.
const BRIGHTEST: f32 = 65504.0;

fn camera() -> Caster {
    return Caster(view.clip_from_world, view.time);
}

fn surface_of(in: Varyings, look: Look, at: Fragment) -> Surface {
    var surface: Surface;
    surface.position = at.position;
    surface.to_eye = direction_to_eye(at.position);
    surface.plane_normal = unit(cross(at.site.world.along_x, at.site.world.along_y));
    // Unlike the winding, this tells the back of a mirrored object from its front.
    let is_back = dot(surface.plane_normal, surface.to_eye) * dot(surface.plane_normal, at.normal) < 0.0;
    surface.normal = select(look.normal, -look.normal, is_back && pbr_material.is_one_sided == 0u);
    surface.diffuse = look.albedo * (1.0 - look.metallic);
    surface.reflectance = mix(vec3f(pbr_material.reflectance), look.albedo, look.metallic);
    surface.roughness = look.roughness;
    surface.transmission = material.transmission;
#if MODEL == ANISOTROPIC
    let along_u = tangent_to(look.normal, at.tangent.xyz);
    surface.grain = material.grain.x * along_u + material.grain.y * cross(look.normal, along_u) * sign(at.tangent.w);
    surface.anisotropy = material.anisotropy;
#endif
    return as_character(surface, look, at, in.uvs.xy, in.axis);
}

// What a white, matt surface with this normal reflects.
fn diffuse_ambient(in: Varyings, normal: vec3f) -> vec3f {
#if MODEL == LIGHTMAP
    return sample_lightmap(lightmap_irradiance, lightmap_directions, clamp_sampler, in.page_uv, unit(in.normal), normal);
#else
    if #{AMBIENT_SH} {
        return harmonics_ambient(draw.ambient, normal);
    }
    if #{ENVIRONMENT} {
        return pbr_view.environment_intensity * harmonics_ambient(environment_harmonics, unturned(pbr_view.turn, normal));
    }
    return sky_ambient(view.sky, normal);
#endif
}

fn indirect_light(in: Varyings, surface: Surface) -> vec3f {
    let reflectivity = select(pbr_view.reflectivity, pbr_material.reflectivity, pbr_material.has_reflectivity != 0u);
    let share = reflectivity.x;
    let gain = reflectivity.y;
    var normal = surface.normal;
    if #{EYE} {
        normal = character.diffuse_normal;
    }
    let ambient = diffuse_ambient(in, normal);
    var diffused = ambient;
    if #{TRANSMISSION} {
        diffused += surface.transmission * diffuse_ambient(in, -normal);
    }
    if #{ENVIRONMENT} {
        let ray = unturned(pbr_view.turn, reflect(-surface.to_eye, surface.normal));
        let seen = pbr_view.environment_intensity * filtered_radiance(environment_map, environment_sampler, ray, surface.roughness);
        let reflected = bounces(surface.reflectance, surface.roughness, dot(surface.normal, surface.to_eye));
        let left = max(1.0 - share * (reflected.first + reflected.further), vec3f(0.0));
        return share * gain * (reflected.first * seen + reflected.further * ambient) + surface.diffuse * left * diffused;
    }
    return surface.diffuse * diffused + share * gain * sky_reflection(surface);
}

fn reflected_light(in: Varyings, surface: Surface, look: Look) -> vec3f {
    return direct_light(surface) + look.occlusion * indirect_light(in, surface);
}

// Takes from the diffuse colour what glass lets through, and returns the share of what is behind it
// that is seen.
fn see_through(surface: ptr<function, Surface>) -> vec3f {
    let tint = (*surface).diffuse * pbr_material.glass_transmission;
    (*surface).diffuse -= tint;
    return glass_share(tint, (*surface).reflectance, dot((*surface).normal, (*surface).to_eye));
}

// The share of a fragment's light that the haze lets through.
fn clearness(position: vec3f) -> f32 {
    return 1.0 - haze_share(view.sky, distance(position, view.eye));
}

// As `lighting::finish`, for a fragment that lets `through` of what is behind it be seen. That has the
// air's own light already.
fn finish_over(light: vec3f, position: vec3f, through: vec3f) -> vec3f {
    let air = air_color(view.sky, -direction_to_eye(position), view.to_sun, view.sun_color);
    let hazed = mix(air * max(1.0 - through, vec3f(0.0)), min(light, vec3f(BRIGHTEST)), clearness(position));
    return tone_map(hazed, view.exposure, view.tone_map);
}
