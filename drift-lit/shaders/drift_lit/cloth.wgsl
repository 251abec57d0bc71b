// The parts of a substep of XPBD, after Macklin and Müller. With small substeps one pass over the
// constraints is enough, so no multiplier is kept.
//
// A device with no compute shaders runs their twins in `src/cloth/host.rs`. Change both together.

#import drift_lit::records::Collider
#import drift_lit::transform::unit

// Half the density of air, in kg/m³.
const AIR_DRAG: f32 = 0.6;
// The drag along a cloth, as a share of that across it.
const SKIN_DRAG: f32 = 0.04;

// Moves the ends of a link towards its length. The first goes by the result times its inverse mass,
// and the second the other way. `offset` is from the first to the second.
fn link_correction(offset: vec3f, rest_length: f32, compliance: f32, inverse_masses: f32, seconds: f32) -> vec3f {
    return unit(offset) * ((length(offset) - rest_length) / (inverse_masses + compliance / (seconds * seconds)));
}

// A velocity after `seconds` of wind. `sail` is along the normal, in square metres for each kilogram.
// It never overshoots the wind, however light the cloth is.
fn blown(velocity: vec3f, wind: vec3f, sail: vec3f, seconds: f32) -> vec3f {
    let relative = wind - velocity;
    let normal = unit(sail);
    let across = normal * dot(normal, relative);
    let share = AIR_DRAG * length(sail) * length(relative) * seconds;
    return velocity + across * min(share, 1.0) + (relative - across) * min(SKIN_DRAG * share, 1.0);
}

// The nearest point that is not inside a collider.
fn pushed_out(position: vec3f, collider: Collider) -> vec3f {
    let axis = collider.end - collider.start;
    let core = collider.start + axis * saturate(dot(position - collider.start, axis) / max(dot(axis, axis), 1e-12));
    let offset = position - core;
    return position + unit(offset) * max(collider.radius - length(offset), 0.0);
}

// The nearest point that is within `reach` of `place`.
fn within_reach(position: vec3f, place: vec3f, reach: f32) -> vec3f {
    let offset = position - place;
    return select(position, place + unit(offset) * reach, length(offset) > reach);
}
