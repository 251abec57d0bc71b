// What `pbr` adds to a material. `Material` makes this group, with the albedo's sampler in
// `map_sampler`.

#import drift_lit::records::PbrMaterial

@group(1) @binding(10) var<uniform> pbr_material: PbrMaterial;
@group(1) @binding(11) var normal_sampler: sampler;
@group(1) @binding(12) var orm_sampler: sampler;
@group(1) @binding(13) var emissive_sampler: sampler;
