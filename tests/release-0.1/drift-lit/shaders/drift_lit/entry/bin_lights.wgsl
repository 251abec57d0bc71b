// Lists the lights that reach each froxel. Each invocation writes only its own froxel.

#import drift_lit::clusters::{FROXELS, LIGHTS_PER_FROXEL, froxel_bounds, froxel_center, froxel_index, may_touch}
#import drift_lit::records::{ClusteredLights, Froxel, View}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> lights: ClusteredLights;
@group(0) @binding(2) var<storage, read_write> froxels: array<Froxel>;

fn light_in_view(index: u32) -> vec3f {
    return (view.clusters.view_from_world * vec4f(lights.lights[index].position, 1.0)).xyz;
}

// The entry of a full froxel that is the first to go.
struct Farthest {
    entry: u32,
    metres: f32,
}

fn farthest_in(froxel: u32, center: vec3f) -> Farthest {
    var found = Farthest();
    for (var entry = 0u; entry < LIGHTS_PER_FROXEL; entry++) {
        let metres = distance(light_in_view(froxels[froxel].lights[entry]), center);
        if metres >= found.metres {
            found = Farthest(entry, metres);
        }
    }
    return found;
}

// A workgroup is one slice.
@compute @workgroup_size(FROXELS.x, FROXELS.y)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let froxel = froxel_index(cell);
    let bounds = froxel_bounds(view.clusters, cell);
    let center = froxel_center(view.clusters, cell);
    var count = 0u;
    var farthest = Farthest();
    for (var index = 0u; index < lights.count; index++) {
        let position = light_in_view(index);
        if !may_touch(bounds, position, lights.lights[index].range) {
            continue;
        }
        if count == LIGHTS_PER_FROXEL {
            if distance(position, center) >= farthest.metres {
                continue;
            }
            // Closing the gap keeps the run in index order.
            count--;
            for (var entry = farthest.entry; entry < count; entry++) {
                froxels[froxel].lights[entry] = froxels[froxel].lights[entry + 1u];
            }
        }
        froxels[froxel].lights[count] = index;
        count++;
        if count == LIGHTS_PER_FROXEL {
            farthest = farthest_in(froxel, center);
        }
    }
    froxels[froxel].count = count;
}
