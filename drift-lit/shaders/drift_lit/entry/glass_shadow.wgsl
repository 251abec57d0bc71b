// Draws the tint and the depth of a pane, as the sun sees it. Tints multiply, and the least depth stays.

#import <../pbr/stages.wgsl>
#import drift_lit::glass::pane_depth
#import drift_lit::groups::caster::caster
#import drift_lit::groups::pbr_material::pbr_material
#import drift_lit::records::Caster

fn camera() -> Caster {
    return caster;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let look = look_at(fragment_of(in));
    if written_alpha(in, look.alpha) == HOLE {
        discard;
    }
    let tint = look.albedo * (1.0 - look.metallic) * pbr_material.glass_transmission;
    return vec4f(saturate(tint), pane_depth(in.clip.z));
}
