// Places maps by world position. Planes 0, 1 and 2 face x, y and z, and their UVs are (z, y), (x, z)
// and (x, y).

#import drift_lit::maps::MapPoint

// The weights of a planar projection, from above.
const PLANAR_WEIGHTS: vec3f = vec3f(0.0, 1.0, 0.0);

// A position, and how far it moves from one pixel to the next.
struct WorldPoint {
    position: vec3f,
    along_x: vec3f,
    along_y: vec3f,
}

// Takes derivatives, so call it in uniform control flow.
fn world_point(position: vec3f) -> WorldPoint {
    return WorldPoint(position, dpdx(position), dpdy(position));
}

// The share of each plane; they sum to 1. `sharpness` is from 1 to 64.
fn triplanar_weights(normal: vec3f, sharpness: f32) -> vec3f {
    let size = abs(normal);
    // With the largest at 1, a high power cannot take all three to 0.
    let relative = size / max(max(size.x, size.y), max(size.z, 1e-20));
    let weights = pow(max(relative, vec3f(1e-6)), vec3f(sharpness));
    return weights / (weights.x + weights.y + weights.z);
}

fn plane_uv(plane: u32, position: vec3f) -> vec2f {
    return select(select(position.xy, position.xz, plane == 1u), position.zy, plane == 0u);
}

fn project(plane: u32, at: WorldPoint) -> MapPoint {
    return MapPoint(plane_uv(plane, at.position), plane_uv(plane, at.along_x), plane_uv(plane, at.along_y));
}

// Tilts `normal` by a plane's tangent-space `bump`, with the whiteout blend. Weight the results of
// the planes, add them, and normalise. The tilt follows the UVs' own axes, which no face flips, so
// a bump is lit from the same side on every face.
fn whiteout(plane: u32, normal: vec3f, bump: vec3f) -> vec3f {
    // Green is up the image, where v falls.
    let tilted = plane_uv(plane, normal) + vec2f(bump.x, -bump.y);
    let out = normal[plane] * bump.z;
    let across_z = vec3f(tilted, out);
    return select(select(across_z, across_z.xzy, plane == 1u), across_z.zyx, plane == 0u);
}
