// The sun's shadow.

#import drift_lit::groups::view::{page_pool, page_table, shadow_map, shadow_sampler, view, virtual_rows}
#import drift_lit::records::{SHADOW_LAYER_MOVING, SHADOW_LAYER_STILL, shadow_virtual}
#import drift_lit::shadow_map::{Receiver, border_fade, shadow_visibility}
#import drift_lit::virtual_shadow::{NO_ROW, find_spot, matching_level, page_visibility}

// The share of the sun's light that reaches a receiver.
fn sun_visibility(receiver: Receiver) -> f32 {
#if SHADOWS == MAP
    return layer_visibility(SHADOW_LAYER_MOVING, receiver) * layer_visibility(SHADOW_LAYER_STILL, receiver);
#elif SHADOWS == VIRTUAL
    let sun = virtual_rows.sun;
    var seen = 1.0;
    for (var cascade = 0u; cascade < sun.cascade_count; cascade++) {
        seen *= layer_visibility(sun.first_cascade + cascade, receiver);
    }
    if sun.virtual_map != NO_ROW {
        seen *= virtual_visibility(virtual_rows.maps[sun.virtual_map], receiver);
    }
    return seen;
#else
    return 1.0;
#endif
}

#if SHADOWS != OFF
fn layer_visibility(layer: u32, receiver: Receiver) -> f32 {
    var light = view.still_shadow;
    var fade = 1.0;
    if #{MOVING_SUN} {
        if layer == SHADOW_LAYER_MOVING {
            light = view.moving_shadow;
            fade = border_fade(light, receiver.position);
        }
    }
    return mix(1.0, shadow_visibility(shadow_map, shadow_sampler, layer, light, view.shadow_bias, receiver), fade);
}
#endif

#if SHADOWS == VIRTUAL
// Reads the finest resident page that is no finer than the pixel needs. With none, all is lit.
fn virtual_visibility(map: shadow_virtual, receiver: Receiver) -> f32 {
    for (var index = matching_level(map, receiver.position); index < map.level_count; index++) {
        let level = virtual_rows.levels[map.first_level + index];
        let spot = find_spot(map, level, receiver.position);
        if spot.row != NO_ROW && page_table[spot.row].slot != NO_ROW {
            return page_visibility(page_pool, map, level, page_table[spot.row], spot, view.shadow_bias, receiver);
        }
    }
    return 1.0;
}
#endif
