// How particles look. `Particles` makes this group.

#import drift_lit::records::ParticleLook

@group(1) @binding(0) var<uniform> look: ParticleLook;
@group(1) @binding(1) var particle_map: texture_2d_array<f32>;
@group(1) @binding(2) var particle_sampler: sampler;
