// Marks the slots of the virtual shadow map that movers cross. Each invocation writes only its own.

#import drift_lit::records::{Mover, VirtualRows, shadow_virtual_slot}

@group(0) @binding(0) var<storage> rows: VirtualRows;
@group(0) @binding(1) var<storage> slots: array<shadow_virtual_slot>;
@group(0) @binding(2) var<storage> movers: array<Mover>;
// For each slot, the last frame in which a mover crossed it. Nothing clears a mark.
@group(0) @binding(3) var<storage, read_write> marks: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let map = rows.maps[rows.sun.virtual_map];
    if id.x >= map.slot_count {
        return;
    }
    let row = map.first_slot + id.x;
    let slot = slots[row];
    for (var index = 0u; index < arrayLength(&movers); index++) {
        let mover = movers[index];
        let before = (map.view * vec4f(mover.before, 1.0)).xy;
        let after = (map.view * vec4f(mover.after, 1.0)).xy;
        let low = max(min(before, after) - mover.radius, slot.min);
        let high = min(max(before, after) + mover.radius, slot.max);
        if mover.radius > 0.0 && all(low <= high) {
            marks[row] = rows.frame;
            return;
        }
    }
}
