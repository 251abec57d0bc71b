// The parts that `subsurface` drew. `HdrTarget::draw_subsurface` makes this group.

const RINGS: u32 = 64u;

@group(1) @binding(0) var diffuse_lights: texture_2d<f32>;
@group(1) @binding(1) var albedos: texture_2d<f32>;
@group(1) @binding(2) var profiles: texture_2d<f32>;
// Each has an equal share of the light. At a scattering distance of 1, `xy` is the offset of its tap,
// `z` the length of that, and `w` its outer radius.
@group(1) @binding(3) var<uniform> rings: array<vec4f, RINGS>;
