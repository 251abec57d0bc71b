// What one pass of `bloom` or `resolve` reads. `HdrTarget` makes this group.

#import drift_lit::records::Grading

@group(0) @binding(0) var<uniform> grading: Grading;
@group(0) @binding(1) var source: texture_2d<f32>;
// The sum of the levels of bloom that are smaller than `source`.
@group(0) @binding(2) var smaller: texture_2d<f32>;
@group(0) @binding(3) var linear_sampler: sampler;
