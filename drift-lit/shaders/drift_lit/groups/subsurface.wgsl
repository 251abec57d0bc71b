// The parts that `subsurface` drew. `HdrTarget::draw_subsurface` makes this group.

@group(1) @binding(0) var diffuse_lights: texture_2d<f32>;
@group(1) @binding(1) var albedos: texture_2d<f32>;
@group(1) @binding(2) var profiles: texture_2d<f32>;
