// Gives the sun's light the tint of the glass that it has come through.

#import drift_lit::glass::glass_tint
#import drift_lit::groups::pbr_view::shadow_tint
#import drift_lit::groups::view::view
#import drift_lit::pbr::lights
#import drift_lit::records::{SHADOW_LAYER_MOVING, SHADOW_LAYER_STILL}
#import drift_lit::shadow_map::border_fade

override fn lights::sun_color_at(position: vec3f) -> vec3f {
    if #{GLASS_SHADOWS} {
        let still = glass_tint(shadow_tint, SHADOW_LAYER_STILL, view.still_shadow, view.shadow_bias, position);
        var moving = glass_tint(shadow_tint, SHADOW_LAYER_MOVING, view.moving_shadow, view.shadow_bias, position);
        if #{MOVING_SUN} {
            moving = mix(vec3f(1.0), moving, border_fade(view.moving_shadow, position));
        }
        return view.sun_color * still * moving;
    }
    return view.sun_color;
}
