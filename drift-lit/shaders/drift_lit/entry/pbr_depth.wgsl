// Draws the shadow of what `pbr` draws.

#import <../pbr/stages.wgsl>
#import drift_lit::groups::caster::caster
#import drift_lit::records::Caster

fn camera() -> Caster {
    return caster;
}

@fragment
fn fragment(in: Varyings) {
#ifdef CUTOUT
    let alpha = look_at(fragment_of(in)).alpha;
#else
    let alpha = 1.0;
#endif
    if written_alpha(in, alpha) == HOLE {
        discard;
    }
}
