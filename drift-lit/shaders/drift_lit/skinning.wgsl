// Linear blend skinning.

#import drift_lit::transform::{Point, transform_point}

// Moves a point by four joints. The weights need not sum to 1.
virtual fn skin_point(joints: array<mat4x3f, 4>, weights: vec4f, point: Point) -> Point {
    let shares = weights / dot(weights, vec4f(1.0));
    let blend = joints[0] * shares.x + joints[1] * shares.y + joints[2] * shares.z + joints[3] * shares.w;
    return transform_point(blend, point);
}
