// What is seen through glass, and the colour of the light behind it.

#import drift_lit::brdf::fresnel
#import drift_lit::records::ShadowView

// The share of the light from behind that comes through. `facing` is the cosine between the normal
// and the eye.
fn glass_share(tint: vec3f, reflectance: vec3f, facing: f32) -> vec3f {
    return tint * (1.0 - fresnel(reflectance, facing));
}

// Where the ray from the eye is, `thickness` metres after it has entered at `position`.
fn glass_exit(position: vec3f, normal: vec3f, to_eye: vec3f, index: f32, thickness: f32) -> vec3f {
    return position + thickness * refract(-to_eye, normal, 1.0 / index);
}

// The mip level, of a picture `height` pixels high, that a frost from 0 to 1 shows. The blur is the
// same share of the picture at any size.
fn frost_level(frost: f32, height: f32) -> f32 {
    return log2(1.0 + frost * frost * height / 8.0);
}

// A depth as the alpha of a map of tints holds it. Half floats are finest about 0.
fn pane_depth(depth: f32) -> f32 {
    return depth - 0.5;
}

// What glass leaves of a light at `position`. Each texel of `map` has the product of the tints of
// its panes, and the `pane_depth` of the nearest. A pane must be `bias` metres nearer the light.
fn glass_tint(map: texture_2d_array<f32>, layer: u32, light: ShadowView, bias: f32, position: vec3f) -> vec3f {
    let clip = (light.clip_from_world * vec4f(position, 1.0)).xyz;
    if any(abs(clip.xy) > vec2f(1.0)) {
        return vec3f(1.0);
    }
    let depth = pane_depth(clip.z - bias / light.depth_span);
    let size = vec2i(textureDimensions(map));
    let at = (vec2f(0.5, -0.5) * clip.xy + 0.5) * vec2f(size) - 0.5;
    // Depths cannot be filtered, so each of four texels is tested first.
    var tint = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let offset = vec2i(corner & 1, corner >> 1u);
        let texel = textureLoad(map, clamp(vec2i(floor(at)) + offset, vec2i(0), size - 1), layer, 0);
        let weights = 1.0 - abs(fract(at) - vec2f(offset));
        tint += weights.x * weights.y * select(vec3f(1.0), texel.rgb, depth > texel.a);
    }
    return tint;
}
