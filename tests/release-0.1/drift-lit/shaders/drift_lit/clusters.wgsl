// Cuts the view into froxels: tiles of the screen, in slices that grow with depth. The first slice
// reaches back to the eye and the last has no end, so every visible point is in one.

#import drift_lit::records::Clusters

const FROXELS: vec3u = vec3u(16u, 9u, 24u);
const LIGHTS_PER_FROXEL: u32 = 76u;

fn froxel_index(cell: vec3u) -> u32 {
    return (cell.z * FROXELS.y + cell.y) * FROXELS.x + cell.x;
}

fn froxel_at(clusters: Clusters, position: vec3f) -> vec3u {
    let in_view = clusters.view_from_world * vec4f(position, 1.0);
    let clip = clusters.clip_from_view * in_view;
    let slice = log2(max(-in_view.z / clusters.near, 1.0)) / log2(clusters.far / clusters.near);
    let cell = saturate(vec3f(0.5 + 0.5 * clip.xy / clip.w, slice)) * vec3f(FROXELS);
    return min(vec3u(cell), FROXELS - 1u);
}

// A corner of the grid, or any place between corners: its x and y in clip space, and its depth.
fn grid_point(clusters: Clusters, cell: vec3f) -> vec3f {
    let share = cell / vec3f(FROXELS);
    return vec3f(2.0 * share.xy - 1.0, clusters.near * pow(clusters.far / clusters.near, share.z));
}

// In view space.
fn froxel_center(clusters: Clusters, cell: vec3u) -> vec3f {
    let middle = grid_point(clusters, vec3f(cell) + 0.5);
    let projection = clusters.clip_from_view;
    let on_axis = projection * vec4f(0.0, 0.0, -middle.z, 1.0);
    return vec3f((middle.xy * on_axis.w - on_axis.xy) / vec2f(projection[0].x, projection[1].y), -middle.z);
}

// The planes about a froxel in view space, facing inwards.
struct FroxelBounds {
    sides: mat4x4f,
    near: f32,
    far: f32,
}

fn unit_plane(plane: vec4f) -> vec4f {
    return plane / length(plane.xyz);
}

fn froxel_bounds(clusters: Clusters, cell: vec3u) -> FroxelBounds {
    let low = grid_point(clusters, vec3f(cell));
    let high = grid_point(clusters, vec3f(cell + 1u));
    let rows = transpose(clusters.clip_from_view);
    let sides = mat4x4f(
        unit_plane(rows[0] - low.x * rows[3]),
        unit_plane(high.x * rows[3] - rows[0]),
        unit_plane(rows[1] - low.y * rows[3]),
        unit_plane(high.y * rows[3] - rows[1]),
    );
    return FroxelBounds(sides, select(low.z, -1e30, cell.z == 0u), select(high.z, 1e30, cell.z + 1u == FROXELS.z));
}

// Never false for a sphere in view space that touches the froxel.
fn may_touch(bounds: FroxelBounds, center: vec3f, radius: f32) -> bool {
    let within_sides = all(vec4f(center, 1.0) * bounds.sides > vec4f(-radius));
    return within_sides && radius - center.z > bounds.near && -radius - center.z < bounds.far;
}
