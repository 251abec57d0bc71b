// Opacity with no blending.

// An 8 by 8 ordered pattern: each of 64 thresholds between 0 and 1 appears once.
fn dither_threshold(pixel: vec2f) -> f32 {
    let at = vec2u(pixel);
    var rank = 0u;
    for (var bit = 0u; bit < 3u; bit++) {
        rank = (rank << 2u) | ((((at.x ^ at.y) >> bit) & 1u) << 1u) | ((at.y >> bit) & 1u);
    }
    return (f32(rank) + 0.5) / 64.0;
}

// Whether `pixel` is among the share that `opacity` keeps or, with `complement`, among the rest.
fn dither_keeps(pixel: vec2f, opacity: f32, complement: bool) -> bool {
    return (dither_threshold(pixel) < opacity) != complement;
}
