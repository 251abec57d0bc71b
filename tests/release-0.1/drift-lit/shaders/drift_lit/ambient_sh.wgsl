// Ambient light from second-order spherical harmonics.

#import drift_lit::records::Harmonics

// What a white, matt surface reflects. The bands are scaled by 1, 2/3 and 1/4, which convolves the
// radiance with a cosine.
fn harmonics_ambient(harmonics: Harmonics, n: vec3f) -> vec3f {
    let c = harmonics.coefficients;
    let first = 0.488603 * (c[1] * n.y + c[2] * n.z + c[3] * n.x);
    let second = 1.092548 * (c[4] * n.x * n.y + c[5] * n.y * n.z + c[7] * n.x * n.z)
        + 0.315392 * c[6] * (3.0 * n.z * n.z - 1.0)
        + 0.546274 * c[8] * (n.x * n.x - n.y * n.y);
    return max(0.282095 * c[0] + first * (2.0 / 3.0) + second * 0.25, vec3f(0.0));
}
