// Draws a surface with all that `lit` has, and an environment, alpha, local lights, vertex data, the
// shadows of glass, and hair, skin or an eye.

#import <../pbr/shading.wgsl>
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::pbr::characters::through_cornea
#import drift_lit::pbr::glass_shadows
#import drift_lit::pbr::hooks::edit_light

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var at = fragment_of(in);
    if #{EYE} {
        at = through_cornea(at, in.axis);
    }
    let look = look_at(at);
    let alpha = written_alpha(in, look.alpha);
    if alpha == HOLE {
        discard;
    }
    var surface = surface_of(in, look, at);
    var through = 0.0;
    if #{ALPHA} {
        // With no copy of what is behind it, glass can only be blended.
        if pbr_material.glass_transmission > 0.0 {
            through = saturate(dot(see_through(&surface), vec3f(1.0 / 3.0)));
        }
        if pbr_material.is_added != 0u {
            through = 1.0;
        }
    }
    var light = look.albedo;
    if !#{UNLIT} {
        light = reflected_light(in, surface, look) + look.emissive;
    }
    let color = finish_over(edit_light(light, look, at), at.position, vec3f(through));
    if #{ALPHA} {
        if pbr_material.is_covering == 0u {
            return alpha * vec4f(color, 1.0 - through);
        }
    }
    return vec4f(color, alpha);
}
