// Draws an object a second time, blended over itself, in a colour that takes no light.

#import <../pbr/stages.wgsl>
#import drift_lit::groups::overlay::{overlay, overlay_map, overlay_sampler}
#import drift_lit::groups::view::view
#import drift_lit::maps::{read_map, repeated}
#import drift_lit::overlay::overlay_alpha
#import drift_lit::pbr::neutral
#import drift_lit::records::Caster
#import drift_lit::scene::lighting::{direction_to_eye, finish}

fn camera() -> Caster {
    return Caster(view.clip_from_world, view.time);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let at = fragment_of(in);
    let look = look_at(at);
    let covered = written_alpha(in, look.alpha);
    if covered == HOLE {
        discard;
    }
    var place = repeated(at.site.mesh, overlay.repeat);
    place.uv += overlay.offset;
    let texel = read_map(overlay_map, overlay_sampler, 0u, place);
    let facing = dot(look.normal, direction_to_eye(at.position));
    let alpha = covered * overlay_alpha(overlay.opacity * texel.a, facing, overlay.rim, overlay.rim_power);
    return alpha * finish(min(overlay.color * texel.rgb, vec3f(65504.0)), at.position);
}
