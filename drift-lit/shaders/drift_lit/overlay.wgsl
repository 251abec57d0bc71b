// The alpha of a flash, a rim or a wet film that is drawn over a surface.

// `facing` is the cosine between the normal and the eye. A `rim` of 1 leaves only the edges, and a
// greater `power` makes those thinner.
fn overlay_alpha(opacity: f32, facing: f32, rim: f32, power: f32) -> f32 {
    // `pow` has no value at 0.
    let edge = pow(max(1.0 - abs(facing), 1e-6), power);
    return opacity * mix(1.0, edge, rim);
}
