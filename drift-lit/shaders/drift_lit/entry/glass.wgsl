// Draws glass over a copy of the picture so far.

#import <../pbr/shading.wgsl>
#import drift_lit::glass::{frost_level, glass_exit}
#import drift_lit::groups::glass_view::backdrop
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::groups::pbr_view::environment_sampler
#import drift_lit::groups::view::view
#import drift_lit::scene::lighting::Surface

fn behind(surface: Surface) -> vec3f {
    let exit = glass_exit(surface.position, surface.normal, surface.to_eye, pbr_material.glass_index, pbr_material.glass_thickness);
    let clip = view.clip_from_world * vec4f(exit, 1.0);
    let uv = 0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-6);
    let level = frost_level(pbr_material.glass_frost, f32(textureDimensions(backdrop).y));
    return textureSampleLevel(backdrop, environment_sampler, uv, level).rgb;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let at = fragment_of(in);
    let look = look_at(at);
    if written_alpha(in, look.alpha) == HOLE {
        discard;
    }
    var surface = surface_of(in, look, at);
    let through = see_through(&surface);
    let own = finish_over(reflected_light(in, surface, look) + look.emissive, at.position, through);
    return vec4f(min(own + through * behind(surface), vec3f(BRIGHTEST)), 1.0);
}
