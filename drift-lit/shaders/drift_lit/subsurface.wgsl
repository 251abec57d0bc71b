// Light that travels under the skin before it leaves.

// Takes the place of the cosine between the normal and the light. With a `wrap` above 0 light
// reaches past the terminator, and the total stays the same.
fn wrapped(cosine: f32, wrap: f32) -> f32 {
    return max(cosine + wrap, 0.0) / ((1.0 + wrap) * (1.0 + wrap));
}

// The share of the light that leaves within `radius` of where it entered, by Burley's profile with
// one of `distances` for each channel.
fn scattered_within(radius: f32, distances: vec3f) -> vec3f {
    let far = exp(-radius / (3.0 * max(distances, vec3f(1e-9))));
    return 1.0 - 0.25 * far * far * far - 0.75 * far;
}

// The radius within which `share` of the light leaves, at a distance of 1. It is Golubev's inverse
// of `scattered_within`, for a share below 1.
fn scattering_radius(share: f32) -> f32 {
    let left = 1.0 - share;
    let root = pow(1.0 + 4.0 * left * (2.0 * left + sqrt(1.0 + 4.0 * left * left)), 1.0 / 3.0);
    return 3.0 * log((1.0 + root + 1.0 / root) / (4.0 * left));
}
