// Splits the pixels that an opacity keeps between two draws.

#import drift_lit::dither::dither_threshold

// The part of `span` below the share `share` of it or, with `complement`, the rest. A span is the
// thresholds from `x` up to `y`, and all of them are from 0 to 1.
fn split_span(span: vec2f, share: f32, complement: bool) -> vec2f {
    let middle = span.x + share * (span.y - span.x);
    return select(vec2f(span.x, middle), vec2f(middle, span.y), complement);
}

// The thresholds that an opacity keeps.
fn opacity_span(opacity: f32, complement: bool) -> vec2f {
    return split_span(vec2f(0.0, 1.0), opacity, complement);
}

fn span_keeps(span: vec2f, pixel: vec2f) -> bool {
    let threshold = dither_threshold(pixel);
    return span.x <= threshold && threshold < span.y;
}
