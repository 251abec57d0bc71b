// What glass reads besides the view. `HdrTarget::copy_backdrop` makes this group.

// The picture so far, with mip levels.
@group(0) @binding(19) var backdrop: texture_2d<f32>;
