// Draws skin in parts, for `subsurface_blur` to put together.

#import <../pbr/shading.wgsl>
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::groups::view::view
#import drift_lit::pbr::characters::scattering_at
#import drift_lit::pbr::glass_shadows

// Under MSAA the last three resolve to their values times the share of the pixel that is skin.
struct Parts {
    // With the emission and the haze. This one is the picture.
    @location(0) highlights: vec4f,
    // The diffuse light, and the metres of depth.
    @location(1) light: vec4f,
    // The albedo, and 1.
    @location(2) albedo: vec4f,
    // The distances in millimetres, which a half float holds better, and a number for the material.
    @location(3) profile: vec4f,
}

@fragment
fn fragment(in: Varyings) -> Parts {
    let at = fragment_of(in);
    let look = look_at(at);
    if written_alpha(in, look.alpha) == HOLE {
        discard;
    }
    var surface = surface_of(in, look, at);
    let albedo = surface.diffuse * clearness(at.position);
    let distances = 1000.0 * pbr_material.distances * scattering_at(at);
    // The light of a black surface, and of a white one. A loop has the code of the lights only once.
    var lights: array<vec3f, 2>;
    for (var whiteness = 0u; whiteness < 2u; whiteness++) {
        surface.diffuse = vec3f(f32(whiteness));
        lights[whiteness] = reflected_light(in, surface, look);
    }
    let depth = -(view.clusters.view_from_world * vec4f(at.position, 1.0)).z;
    return Parts(
        vec4f(finish_over(lights[0] + look.emissive, at.position, vec3f(0.0)), 1.0),
        clamp(vec4f(lights[1] - lights[0], depth), vec4f(vec3f(0.0), -BRIGHTEST), vec4f(BRIGHTEST)),
        vec4f(albedo, 1.0),
        vec4f(distances, pbr_material.serial),
    );
}
