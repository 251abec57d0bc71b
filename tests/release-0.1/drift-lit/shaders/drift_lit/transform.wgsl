// Moves a point of a mesh, with its normal and its tangent.

struct Point {
    position: vec3f,
    normal: vec3f,
    // `w` is the sign of the bitangent.
    tangent: vec4f,
}

// `normalize`, but zero stays zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

// The normal stays at right angles to the surface under uneven scale, shear and mirroring.
fn transform_point(matrix: mat4x3f, point: Point) -> Point {
    let axes = mat3x3f(matrix[0], matrix[1], matrix[2]);
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    return Point(
        matrix * vec4f(point.position, 1.0),
        unit(cofactors * point.normal) * handedness,
        vec4f(unit(axes * point.tangent.xyz), point.tangent.w * handedness),
    );
}

// Turns `vector` by a unit quaternion.
fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// A unit vector at right angles to `normal`: the nearest to `tangent`, or any if that is no guide.
fn tangent_to(normal: vec3f, tangent: vec3f) -> vec3f {
    let flattened = tangent - normal * dot(normal, tangent);
    let other = cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.9));
    return unit(select(other, flattened, dot(flattened, flattened) > 1e-8));
}
