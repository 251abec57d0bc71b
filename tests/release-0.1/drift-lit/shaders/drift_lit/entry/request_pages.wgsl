// Lists the pages of the virtual shadow map that a depth buffer sees.

#import drift_lit::records::VirtualRows
#import drift_lit::virtual_shadow::{NO_ROW, find_spot, matching_level}

@group(0) @binding(0) var<storage> rows: VirtualRows;
// A bit for each page row.
@group(0) @binding(1) var<storage, read_write> requests: array<atomic<u32>>;
#ifdef MULTISAMPLED
@group(0) @binding(2) var samples: texture_multisampled_2d<f32>;
#else
@group(0) @binding(2) var depth: texture_2d<f32>;
#endif

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
#ifdef MULTISAMPLED
    let size = textureDimensions(samples);
    let z = textureLoad(samples, min(id.xy, size - 1u), 0).x;
#else
    let size = textureDimensions(depth);
    let z = textureLoad(depth, min(id.xy, size - 1u), 0).x;
#endif
    // The background is at one end of the range, whichever way depth runs.
    if any(id.xy >= size) || z <= 0.0 || z >= 1.0 {
        return;
    }
    let clip = ((vec2f(id.xy) + 0.5) / vec2f(size) - 0.5) * vec2f(2.0, -2.0);
    let world = rows.world_from_clip * vec4f(clip, z, 1.0);
    let position = world.xyz / world.w;

    let map = rows.maps[rows.sun.virtual_map];
    for (var level = matching_level(map, position); level < map.level_count; level++) {
        let row = find_spot(map, rows.levels[map.first_level + level], position).row;
        if row != NO_ROW {
            // Most pixels find the bit set, and a load is far cheaper than a contended write.
            let bit = 1u << (row % 32u);
            if (atomicLoad(&requests[row / 32u]) & bit) == 0u {
                atomicOr(&requests[row / 32u], bit);
            }
            return;
        }
    }
}
