// Where an object is, and how it is posed. `Object` makes this group.

#import drift_lit::records::{Draw, Joints}

@group(2) @binding(0) var<uniform> draw: Draw;
@group(2) @binding(1) var<uniform> joints: Joints;
@group(2) @binding(2) var clip_translations: texture_2d<f32>;
@group(2) @binding(3) var clip_rotations: texture_2d<f32>;
@group(2) @binding(4) var morph_targets: texture_2d<f32>;
