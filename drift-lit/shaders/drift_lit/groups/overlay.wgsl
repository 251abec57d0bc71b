// What is drawn over an object. `Overlay` makes this group.

#import drift_lit::records::OverlayColor

@group(3) @binding(0) var<uniform> overlay: OverlayColor;
@group(3) @binding(1) var overlay_map: texture_2d_array<f32>;
@group(3) @binding(2) var overlay_sampler: sampler;
