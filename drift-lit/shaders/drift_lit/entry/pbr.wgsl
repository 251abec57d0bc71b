// Draws a surface with all that `lit` has, and an environment, alpha, local lights and vertex data.

#import <../pbr/stages.wgsl>
#import drift_lit::ambient_sh::harmonics_ambient
#import drift_lit::environment::{bounces, filtered_radiance, unturned}
#import drift_lit::groups::draw::draw
#import drift_lit::groups::material::{clamp_sampler, lightmap_directions, lightmap_irradiance, material}
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::groups::pbr_view::{environment_harmonics, environment_map, environment_sampler, pbr_view}
#import drift_lit::groups::view::view
#import drift_lit::lightmap::sample_lightmap
#import drift_lit::pbr::hooks::{Fragment, Look, edit_light}
#import drift_lit::pbr::lights::direct_light
#import drift_lit::pbr::neutral
#import drift_lit::records::Caster
#import drift_lit::scene::lighting::{Surface, direction_to_eye, finish, sky_reflection}
#import drift_lit::sky::{haze_share, sky_ambient}
#import drift_lit::tone_map::tone_map
#import drift_lit::transform::{tangent_to, unit}

// More would be infinite in a half float, and no number once it is blended or filtered.
const BRIGHTEST: f32 = 65504.0;

fn camera() -> Caster {
    return Caster(view.clip_from_world, view.time);
}

fn surface_of(look: Look, at: Fragment) -> Surface {
    var surface: Surface;
    surface.position = at.position;
    surface.to_eye = direction_to_eye(at.position);
    surface.plane_normal = unit(cross(at.site.world.along_x, at.site.world.along_y));
    // Unlike the winding, this tells the back of a mirrored object from its front.
    let is_back = dot(surface.plane_normal, surface.to_eye) * dot(surface.plane_normal, at.normal) < 0.0;
    surface.normal = select(look.normal, -look.normal, is_back && pbr_material.is_one_sided == 0u);
    surface.diffuse = look.albedo * (1.0 - look.metallic);
    surface.reflectance = mix(vec3f(material.reflectance), look.albedo, look.metallic);
    surface.roughness = look.roughness;
    surface.transmission = material.transmission;
#if MODEL == ANISOTROPIC
    let along_u = tangent_to(look.normal, at.tangent.xyz);
    surface.grain = material.grain.x * along_u + material.grain.y * cross(look.normal, along_u) * sign(at.tangent.w);
    surface.anisotropy = material.anisotropy;
#endif
    return surface;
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
    let ambient = diffuse_ambient(in, surface.normal);
    var diffused = ambient;
    if #{TRANSMISSION} {
        diffused += surface.transmission * diffuse_ambient(in, -surface.normal);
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

fn light_of(in: Varyings, look: Look, at: Fragment) -> vec3f {
    if #{UNLIT} {
        return look.albedo;
    }
    let surface = surface_of(look, at);
    return direct_light(surface) + look.occlusion * indirect_light(in, surface) + look.emissive;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let at = fragment_of(in);
    let look = look_at(at);
    let alpha = written_alpha(in, look.alpha);
    if alpha == HOLE {
        discard;
    }
    let light = min(edit_light(light_of(in, look, at), look, at), vec3f(BRIGHTEST));
    let color = finish(light, at.position).rgb;
    if #{ALPHA} {
        if pbr_material.is_added != 0u {
            // What is behind it has the air's own light already.
            let dimmed = light * (1.0 - haze_share(view.sky, distance(at.position, view.eye)));
            return vec4f(alpha * tone_map(dimmed, view.exposure, view.tone_map), 0.0);
        }
        if pbr_material.is_covering == 0u {
            return vec4f(alpha * color, alpha);
        }
    }
    return vec4f(color, alpha);
}
