#import noise::hash
#import records::Sky

@group(0) @binding(0) var<uniform> sky: Sky;

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) height: f32,
}

// One triangle that covers the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Pixel(vec4f(corner * 2.0 - 1.0, 0.0, 1.0), corner.y);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    var color = mix(sky.color, vec3f(1.0, 0.7, 0.5), sky.haze * pow(1.0 - pixel.height, 3.0));
#if NIGHT
    color *= 0.08;
#endif
#if STARS
    color += step(0.998, hash(vec2u(pixel.position.xy))) * pixel.height;
#endif
    return vec4f(color, 1.0);
}
