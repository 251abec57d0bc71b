// The direct light of `pbr`: that of `lit`, with local lights, their shadows and any number of area
// lights.
//
// A second block of froxels lists the local lights, and after them the area lights that `panels` has
// no room for. Those are stored in `clustered_lights`, since a fifth storage buffer would make small
// devices step down.

#import drift_lit::clusters::{FROXELS, froxel_at, froxel_index}
#import drift_lit::groups::pbr_view::pbr_view
#import drift_lit::groups::view::{
    clustered_lights, froxels, panels, shadow_map, shadow_sampler, view, volume_cells, volume_colors,
    volume_directions, volume_sampler,
}
#import drift_lit::light_volume::{baked_share, sample_volume, shade_baked}
#import drift_lit::local_lights::{cone_share, cube_face, lifted, tile_visibility}
#import drift_lit::records::Panel
#import drift_lit::scene::lighting::{Surface, from_panel, from_point, from_points, response}
#import drift_lit::scene::sun::sun_visibility
#import drift_lit::shadow_map::Receiver
#import drift_lit::transform::unit

// The tiles of one light, from `first` on.
struct Tiles {
    first: u32,
    count: u32,
}

// The light that `unshadowed` becomes in the shadow of a light at `origin`.
fn shadowed(unshadowed: vec3f, surface: Surface, origin: vec3f, tiles: Tiles) -> vec3f {
#if SHADOWS != OFF
    if tiles.count > 0u && any(unshadowed > vec3f(0.0)) {
        let receiver = Receiver(surface.position, surface.plane_normal);
        let position = lifted(receiver, origin, pbr_view.tiles[tiles.first], view.shadow_bias);
        let tile = pbr_view.tiles[tiles.first + select(0u, cube_face(position - origin), tiles.count > 1u)];
        return unshadowed * tile_visibility(shadow_map, shadow_sampler, tile, position);
    }
#endif
    return unshadowed;
}

#ifdef CLUSTERED
fn second_froxel(position: vec3f) -> u32 {
    return FROXELS.x * FROXELS.y * FROXELS.z + froxel_index(froxel_at(view.clusters, position));
}

// A view that has nothing to list has no second block.
fn entry_count(froxel: u32) -> u32 {
    if pbr_view.is_binned == 0u {
        return 0u;
    }
    return froxels[froxel].count;
}

// Each takes three rows, after the point lights.
fn stored_panel(index: u32) -> Panel {
    let first = clustered_lights.count + 3u * index;
    let a = clustered_lights.lights[first];
    let b = clustered_lights.lights[first + 1u];
    let c = clustered_lights.lights[first + 2u];
    return Panel(a.position, a.range, b.position, b.range, b.color, c.range, a.color, u32(c.position.z), c.position.xy);
}
#endif

fn from_lamp(surface: Surface, index: u32) -> vec3f {
    let lamp = pbr_view.lamps[index];
    let origin = lamp.point.position;
    let light = from_point(surface, lamp.point) * cone_share(lamp, unit(surface.position - origin));
    return shadowed(light, surface, origin, Tiles(lamp.first_tile, lamp.tile_count));
}

fn from_lamps(surface: Surface) -> vec3f {
    var sum = vec3f(0.0);
#ifdef CLUSTERED
    let froxel = second_froxel(surface.position);
    let count = entry_count(froxel);
    for (var entry = 0u; entry < count; entry++) {
        let index = froxels[froxel].lights[entry];
        if index < pbr_view.lamp_count {
            sum += from_lamp(surface, index);
        }
    }
#else
    for (var index = 0u; index < pbr_view.lamp_count; index++) {
        sum += from_lamp(surface, index);
    }
#endif
    return sum;
}

// One loop takes both kinds of panel, so that a pipeline has the long `from_panel` once.
fn from_panels(surface: Surface) -> vec3f {
    var count = panels.count;
#ifdef CLUSTERED
    let froxel = second_froxel(surface.position);
    count += entry_count(froxel);
#endif
    var sum = vec3f(0.0);
    for (var at = 0u; at < count; at++) {
        var panel: Panel;
        var tiles: Tiles;
        if at < panels.count {
            panel = panels.panels[at];
            let tiles_through = pbr_view.panel_tiles[at / 4u][at % 4u];
            tiles = Tiles(tiles_through - 1u, min(tiles_through, 1u));
        }
#ifdef CLUSTERED
        else {
            let index = froxels[froxel].lights[at - panels.count];
            if index < pbr_view.lamp_count {
                continue;
            }
            panel = stored_panel(index - pbr_view.lamp_count);
        }
#endif
        sum += shadowed(from_panel(surface, panel), surface, panel.center, tiles);
    }
    return sum;
}

virtual fn sun_color_at(position: vec3f) -> vec3f {
    return view.sun_color;
}

// It starts as `scene::lighting::direct_light` does. That cannot be split, since users' tables and
// snapshots hold its text.
fn direct_light(surface: Surface) -> vec3f {
    let sunlit = sun_visibility(Receiver(surface.position, surface.plane_normal));
    var sum = sun_color_at(surface.position) * sunlit * response(surface, view.to_sun);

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

    if #{LOCAL_LIGHTS} {
        sum += from_lamps(surface);
    }
    if #{AREA_LIGHTS} {
        sum += from_panels(surface);
    }
    return sum;
}
