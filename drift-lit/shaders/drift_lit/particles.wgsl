// The shape, the flipbook and the fades of a particle.

// The offset of a corner from the centre, to the right and up. `corner` is from -1 to 1.
fn corner_offset(corner: vec2f, size: f32, rotation: f32) -> vec2f {
    return 0.5 * size * (cos(rotation) * corner + sin(rotation) * vec2f(-corner.y, corner.x));
}

// The cell that is shown, of `cells` in all.
fn flipbook_cell(cells: u32, age: f32, lifetime: f32) -> u32 {
    return min(u32(max(f32(cells) * age / lifetime, 0.0)), cells - 1u);
}

// Where a map of `grid` columns and rows has the `uv` of a cell. Cells run in rows from the top left.
fn flipbook_uv(grid: vec2u, cell: u32, uv: vec2f) -> vec2f {
    return (vec2f(vec2u(cell % grid.x, cell / grid.x)) + uv) / vec2f(grid);
}

// Rises from 0 to 1 as `amount` goes from 0 to `width`, and at once if that is 0.
fn ramp(amount: f32, width: f32) -> f32 {
    if amount >= width {
        return 1.0;
    }
    return max(amount, 0.0) / max(width, 1e-30);
}

// `shares` are the parts of the life over which it fades in and out.
fn age_fade(age: f32, lifetime: f32, shares: vec2f) -> f32 {
    return ramp(age / lifetime, shares.x) * ramp(1.0 - age / lifetime, shares.y);
}

// Hides what is less deep than `depths.x`, and shows what is deeper than `depths.y`.
fn near_fade(depth: f32, depths: vec2f) -> f32 {
    return select(1.0, ramp(depth - depths.x, depths.y - depths.x), depths.x < depths.y);
}

// `saturate(gap / softness)`. At a softness of 0 it is a depth test.
fn soft_fade(gap: f32, softness: f32) -> f32 {
    return ramp(gap, softness);
}

// The step that takes a point in view space a metre deeper, and leaves it on its pixel.
fn depth_ray(clip_from_view: mat4x4f, in_view: vec3f) -> vec3f {
    if clip_from_view[2].w == 0.0 {
        return vec3f(0.0, 0.0, -1.0);
    }
    return in_view / -in_view.z;
}

// The metres of depth from a point in view space to a value of the depth buffer at its pixel. It is
// negative if the point is hidden. Any projection will do, reversed or not.
fn depth_gap(clip_from_view: mat4x4f, in_view: vec3f, buffer_depth: f32) -> f32 {
    let plane = vec4f(0.0, 0.0, 1.0, -buffer_depth) * clip_from_view;
    let closing = dot(plane.xyz, depth_ray(clip_from_view, in_view));
    // The far plane of an endless projection is never met.
    if abs(closing) < 1e-20 {
        return 1e20;
    }
    return -dot(plane, vec4f(in_view, 1.0)) / closing;
}
