// Blends up to five layers by a mask. Each channel lays one layer over those before it.

// The share of `layer`, from 0 for the base to 4, among the first `count` layers. They sum to 1.
fn layer_weight(mask: vec4f, count: u32, layer: u32) -> f32 {
    var weight = 1.0;
    if layer > 0u {
        weight = mask[layer - 1u];
    }
    for (var above = layer + 1u; above < count; above++) {
        weight *= 1.0 - mask[above - 1u];
    }
    return weight;
}
