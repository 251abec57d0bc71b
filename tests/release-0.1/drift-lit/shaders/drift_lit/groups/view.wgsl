// The camera and the lights. `View` makes this group.

#import drift_lit::records::{ClusteredLights, Froxel, Panels, PointLights, View, VirtualRows, shadow_virtual_page}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> point_lights: PointLights;
@group(0) @binding(2) var<uniform> panels: Panels;

#if SHADOWS != OFF
@group(0) @binding(3) var shadow_map: texture_depth_2d_array;
@group(0) @binding(4) var shadow_sampler: sampler_comparison;
#endif

#ifdef CLUSTERED
@group(0) @binding(5) var<storage> clustered_lights: ClusteredLights;
@group(0) @binding(6) var<storage> froxels: array<Froxel>;
#endif

#ifdef LIGHT_VOLUME
@group(0) @binding(7) var volume_cells: texture_3d<u32>;
@group(0) @binding(8) var volume_colors: texture_3d<f32>;
@group(0) @binding(9) var volume_directions: texture_3d<f32>;
@group(0) @binding(10) var volume_sampler: sampler;
#endif

#if SHADOWS == VIRTUAL
// Not a uniform: lavapipe 22.3 crashes on the branches that read it as one.
@group(0) @binding(11) var<storage> virtual_rows: VirtualRows;
@group(0) @binding(12) var<storage> page_table: array<shadow_virtual_page>;
@group(0) @binding(13) var page_pool: texture_2d<f32>;
#endif
