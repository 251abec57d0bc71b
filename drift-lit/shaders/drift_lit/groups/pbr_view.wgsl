// What `pbr` adds to the camera and the lights. `View` makes this group.

#import drift_lit::records::{Harmonics, PbrView}

// This comes first since no branch reads it: lavapipe 22.3 can crash on those that read a stage's
// fourth uniform.
@group(0) @binding(14) var<uniform> environment_harmonics: Harmonics;
@group(0) @binding(15) var<uniform> pbr_view: PbrView;
@group(0) @binding(16) var environment_map: texture_cube<f32>;
@group(0) @binding(17) var environment_sampler: sampler;
// For `GLASS_SHADOWS`: a layer for each of the sun's, as `drift_lit::glass` reads them.
@group(0) @binding(18) var shadow_tint: texture_2d_array<f32>;
