// An iris, seen through the cornea.

const CORNEA_INDEX: f32 = 1.376;

// How far along the iris the ray from the eye moves, once it has entered the cornea `height` above
// it. `axis` is the iris's unit normal, and `normal` is the cornea's.
fn iris_shift(axis: vec3f, normal: vec3f, to_eye: vec3f, height: f32) -> vec3f {
    let ray = refract(-to_eye, normal, 1.0 / CORNEA_INDEX);
    let descent = -dot(ray, axis);
    return (ray + descent * axis) * height / max(descent, 0.1);
}

// The share of its greatest height that a cornea has, at this share of the iris's radius.
fn cornea_height(radius: f32) -> f32 {
    return max(1.0 - radius * radius, 0.0);
}
