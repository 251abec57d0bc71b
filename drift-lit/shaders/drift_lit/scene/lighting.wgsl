// Lights a surface with all that the view holds.

#import drift_lit::area_lights::{form_factor, is_empty, nearest_to_ray, visible_rectangle}
#import drift_lit::brdf::{fresnel, ggx, ggx_anisotropic, half_vector}
#import drift_lit::clusters::{froxel_at, froxel_index}
#import drift_lit::groups::view::{
    clustered_lights, froxels, panels, point_lights, view, volume_cells, volume_colors,
    volume_directions, volume_sampler,
}
#import drift_lit::light_volume::{baked_share, sample_volume, shade_baked}
#import drift_lit::point_lights::{point_falloff, range_window}
#import drift_lit::records::{Panel, PointLight}
#import drift_lit::scene::sun::sun_visibility
#import drift_lit::shadow_map::Receiver
#import drift_lit::sky::{air_color, haze_share, sky_ambient, sky_radiance}
#import drift_lit::tone_map::tone_map
#import drift_lit::transform::unit

// A point to light. Directions are unit vectors in world space.
struct Surface {
    position: vec3f,
    normal: vec3f,
    // The triangle's own normal, to either side.
    plane_normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    // The specular colour, seen head on.
    reflectance: vec3f,
    roughness: f32,
    // For `MODEL = ANISOTROPIC`: the direction in which it is rougher, and by how much.
    grain: vec3f,
    anisotropy: f32,
    // For `TRANSMISSION`.
    transmission: f32,
}

fn direction_to_eye(position: vec3f) -> vec3f {
    return unit(view.toward_eye.xyz - position * view.toward_eye.w);
}

fn highlight(surface: Surface, to_light: vec3f, roughness: f32) -> vec3f {
#if MODEL == ANISOTROPIC
    let lobe = ggx_anisotropic(surface.normal, surface.grain, surface.to_eye, to_light, roughness, surface.anisotropy);
#else
    let lobe = ggx(surface.normal, surface.to_eye, to_light, roughness);
#endif
    return lobe * fresnel(surface.reflectance, dot(to_light, half_vector(surface.to_eye, to_light)));
}

// The share of a light's colour that goes to the eye.
virtual fn response(surface: Surface, to_light: vec3f) -> vec3f {
    let cosine = dot(surface.normal, to_light);
    var share = (surface.diffuse + highlight(surface, to_light, surface.roughness)) * max(cosine, 0.0);
    if #{TRANSMISSION} {
        share += surface.diffuse * surface.transmission * max(-cosine, 0.0);
    }
    return share;
}

fn from_point(surface: Surface, light: PointLight) -> vec3f {
    let offset = light.position - surface.position;
    let metres = length(offset);
    if metres >= light.range {
        return vec3f(0.0);
    }
    return light.color * point_falloff(light, metres) * response(surface, unit(offset));
}

// The lights of the volume come last in each list, and count for `exact_share` only.
fn from_points(surface: Surface, exact_share: f32) -> vec3f {
    var sum = vec3f(0.0);
#ifdef CLUSTERED
    let froxel = froxel_index(froxel_at(view.clusters, surface.position));
    for (var entry = 0u; entry < froxels[froxel].count; entry++) {
        let index = froxels[froxel].lights[entry];
        let share = select(1.0, exact_share, index >= clustered_lights.first_baked);
        sum += share * from_point(surface, clustered_lights.lights[index]);
    }
#else
    for (var index = 0u; index < point_lights.count; index++) {
        let share = select(1.0, exact_share, index >= point_lights.first_baked);
        sum += share * from_point(surface, point_lights.lights[index]);
    }
#endif
    return sum;
}

virtual fn from_panel(surface: Surface, panel: Panel) -> vec3f {
    let window = range_window(distance(surface.position, panel.center), panel.range);
    let rectangle = visible_rectangle(panel, surface.position);
    if window == 0.0 || is_empty(rectangle) {
        return vec3f(0.0);
    }
    let coverage = form_factor(rectangle, surface.normal);
    // The lobe is widened to the light's apparent size, or a mirror would outshine the light.
    let squared = surface.roughness * surface.roughness;
    let roughness = sqrt(sqrt(squared * squared + 0.25 * coverage));
    let to_light = nearest_to_ray(rectangle, reflect(-surface.to_eye, surface.normal));
    var share = coverage * surface.diffuse + min(coverage * highlight(surface, to_light, roughness), vec3f(1.0));
    if #{TRANSMISSION} {
        share += surface.diffuse * surface.transmission * form_factor(rectangle, -surface.normal);
    }
    return panel.radiance * window * share;
}

// The light of the sun, the point lights, the light volume and the area lights.
fn direct_light(surface: Surface) -> vec3f {
    let sunlit = sun_visibility(Receiver(surface.position, surface.plane_normal));
    var sum = view.sun_color * sunlit * response(surface, view.to_sun);

#ifdef LIGHT_VOLUME
    let share = baked_share(view.volume, distance(surface.position, view.eye));
    let baked = sample_volume(view.volume, volume_cells, volume_colors, volume_directions, volume_sampler, surface.position);
    sum += share * surface.diffuse * shade_baked(baked, surface.normal);
    if #{TRANSMISSION} {
        sum += share * surface.diffuse * surface.transmission * shade_baked(baked, -surface.normal);
    }
    sum += from_points(surface, 1.0 - share);
#else
    sum += from_points(surface, 1.0);
#endif

    if #{AREA_LIGHTS} {
        for (var index = 0u; index < panels.count; index++) {
            sum += from_panel(surface, panels.panels[index]);
        }
    }
    return sum;
}

// The sky's reflection: sharp on a smooth surface, and the ambient light on a rough one.
fn sky_reflection(surface: Surface) -> vec3f {
    let ray = reflect(-surface.to_eye, surface.normal);
    let seen = mix(sky_radiance(view.sky, ray), sky_ambient(view.sky, ray), surface.roughness);
    let mirror = fresnel(surface.reflectance, dot(surface.normal, surface.to_eye));
    return seen * mix(mirror, surface.reflectance, sqrt(surface.roughness));
}

// The colour to write for light that leaves `position`: hazed, exposed and tone mapped.
fn finish(light: vec3f, position: vec3f) -> vec4f {
    let air = air_color(view.sky, -direction_to_eye(position), view.to_sun, view.sun_color);
    let hazed = mix(light, air, haze_share(view.sky, distance(position, view.eye)));
    return vec4f(tone_map(hazed, view.exposure, view.tone_map), 1.0);
}
