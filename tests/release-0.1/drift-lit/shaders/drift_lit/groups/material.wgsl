// What a surface is made of. `Material` makes this group.

#import drift_lit::records::Material

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var albedo_map: texture_2d_array<f32>;
@group(1) @binding(2) var normal_map: texture_2d_array<f32>;
@group(1) @binding(3) var orm_map: texture_2d_array<f32>;
@group(1) @binding(4) var emissive_map: texture_2d_array<f32>;
@group(1) @binding(5) var map_sampler: sampler;
@group(1) @binding(6) var layer_mask: texture_2d_array<f32>;
@group(1) @binding(7) var lightmap_irradiance: texture_2d<f32>;
@group(1) @binding(8) var lightmap_directions: texture_2d<f32>;
@group(1) @binding(9) var clamp_sampler: sampler;
