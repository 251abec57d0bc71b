// The sun's shadow.

#import drift_lit::groups::view::{shadow_map, shadow_sampler, view}
#import drift_lit::records::{SHADOW_LAYER_MOVING, SHADOW_LAYER_STILL, ShadowView}
#import drift_lit::shadow_map::{Receiver, border_fade, shadow_visibility}

// The share of the sun's light that reaches a receiver.
fn sun_visibility(receiver: Receiver) -> f32 {
#if SHADOWS == MAP
    var moving: f32;
    if #{MOVING_SUN} {
        let seen = layer_visibility(SHADOW_LAYER_MOVING, view.moving_shadow, receiver);
        moving = mix(1.0, seen, border_fade(view.moving_shadow, receiver.position));
    } else {
        moving = layer_visibility(SHADOW_LAYER_MOVING, view.still_shadow, receiver);
    }
    return moving * layer_visibility(SHADOW_LAYER_STILL, view.still_shadow, receiver);
#else
    return 1.0;
#endif
}

#if SHADOWS != OFF
fn layer_visibility(layer: u32, light: ShadowView, receiver: Receiver) -> f32 {
    return shadow_visibility(shadow_map, shadow_sampler, layer, light, view.shadow_bias, receiver);
}
#endif
