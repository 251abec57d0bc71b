#import frame::shaded

@group(1) @binding(0) var<uniform> tint: vec4f;
@group(1) @binding(1) var picture: texture_2d<f32>;

struct Corner {
    @location(0) position: vec2f,
#ifdef INSTANCED
    @location(1) offset_and_scale: vec3f,
#endif
#ifdef FADED
    @location(2) fade: f32,
#endif
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) fade: f32,
}

@vertex
fn vertex(corner: Corner) -> Varyings {
    var out = Varyings(vec4(corner.position, 0.0, 1.0), 1.0);
#ifdef INSTANCED
    out.clip = vec4(corner.position * corner.offset_and_scale.z + corner.offset_and_scale.xy, 0.0, 1.0);
#endif
#ifdef FADED
    out.fade = corner.fade;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var color = shaded().rgb * in.fade / f32(#{STEPS});
#ifdef TEXTURED
    color *= textureLoad(picture, vec2(0, 0), 0).rgb;
#endif
    if #{TINTED} {
        color *= tint.rgb;
    }
    if #{INVERTED} {
        color = 1.0 - color;
    }
    return vec4(color, 1.0);
}
