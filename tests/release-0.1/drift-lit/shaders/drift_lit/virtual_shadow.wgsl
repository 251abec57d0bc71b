// Finds and reads the pages of a virtual shadow map.

#import drift_lit::records::{shadow_virtual, shadow_virtual_level, shadow_virtual_page}
#import drift_lit::shadow_map::{Receiver, depth_slope}

const NO_ROW: u32 = 0xFFFFFFFFu;

// Where a point falls in one level.
struct Spot {
    // The row of its page, or `NO_ROW` outside the level's window.
    row: u32,
    // Texels from the page's lower corner.
    texel: vec2f,
}

// The level whose texel matches a pixel at this point, counted from the map's first.
fn matching_level(map: shadow_virtual, position: vec3f) -> u32 {
    let pixel = distance(position, map.camera_position) * map.pixel_angle;
    let matching = select(0.0, log2(max(pixel / map.first_texel_size, 1e-9)), map.pixel_angle > 0.0);
    return u32(clamp(floor(matching + map.lod_bias + 0.5), 0.0, f32(map.level_count) - 1.0));
}

fn find_spot(map: shadow_virtual, level: shadow_virtual_level, position: vec3f) -> Spot {
    let pages = (map.view * vec4f(position, 1.0)).xy / (level.texel_size * f32(map.page_size));
    let cell = floor(pages) - vec2f(level.origin);
    if !all(cell >= vec2f(0.0)) || !all(cell < vec2f(f32(map.pages_per_level))) {
        return Spot(NO_ROW, vec2f(0.0));
    }
    let row = map.first_page + level.first_page + u32(cell.y) * map.pages_per_level + u32(cell.x);
    return Spot(row, fract(pages) * f32(map.page_size));
}

// The share of the light that reaches a receiver at `spot` of a resident page. Each of nine texels
// is compared with the receiver's plane at that texel, less `bias` metres. A receiver beyond the
// far plane is still shadowed.
fn page_visibility(
    pool: texture_2d<f32>,
    map: shadow_virtual,
    level: shadow_virtual_level,
    page: shadow_virtual_page,
    spot: Spot,
    bias: f32,
    receiver: Receiver,
) -> f32 {
    let slot_size = map.page_size + 2u * map.border;
    let slot = vec2u(page.slot % map.slots_per_axis, page.slot / map.slots_per_axis);
    // Rows run down, where light space runs up.
    let in_slot = vec2f(spot.texel.x, f32(map.page_size) - spot.texel.y) + f32(map.border);
    let nearest = vec2i(map.pool_origin + slot * slot_size) + vec2i(in_slot);
    let off_center = fract(in_slot) - 0.5;

    let normal = (map.view * vec4f(receiver.plane_normal, 0.0)).xyz;
    let metres_per_texel = depth_slope(vec3f(normal.x, -normal.yz)) * level.texel_size;
    // A neighbouring triangle leaves the plane by more in a coarser level.
    let margin = bias + 0.5 * (level.texel_size + length(metres_per_texel));
    let metres = -(map.view * vec4f(receiver.position, 1.0)).z - page.near - margin;

    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3 - 1, tap / 3 - 1);
        let away = vec2f(offset) - off_center;
        // A quadratic B-spline, whose weights sum to 1.
        let outer = 1.5 - abs(away);
        let weight = select(0.5 * outer * outer, 0.75 - away * away, offset == vec2i(0));
        let depth = (metres + dot(metres_per_texel, away)) / (map.far - map.near);
        lit += weight.x * weight.y * step(min(depth, 1.0), textureLoad(pool, nearest + offset, 0).x);
    }
    return lit;
}
