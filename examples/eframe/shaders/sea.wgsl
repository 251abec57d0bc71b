// Save this file while the example runs, and the picture changes.

const SKY = vec3f(0.2, 0.4, 0.8);
const HORIZON = 0.4;

// The seconds since the start, and the picture's width over its height.
@group(0) @binding(0) var<uniform> view: vec4f;

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Pixel(vec4f(corner * 2.0 - 1.0, 0.0, 1.0), corner);
}

// The sky at a height above the horizon.
fn sky(x: f32, height: f32) -> vec3f {
    var top = SKY;
    var haze = vec3f(0.8, 0.9, 1.0);
    if #{DUSK} {
        top *= 0.35;
        haze = vec3f(1.0, 0.5, 0.25);
    }
    var color = mix(haze, top, smoothstep(0.0, 0.4, height));
    if #{SUN} {
        let disc = 1.0 - smoothstep(0.07, 0.075, length(vec2f(x, height - 0.16)));
        color = mix(color, vec3f(1.0, 0.95, 0.7), disc);
    }
    return color;
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    var x = (pixel.uv.x - 0.5) * view.y;
    let height = pixel.uv.y - HORIZON;
    if height >= 0.0 {
        return vec4f(sky(x, height), 1.0);
    }
    if #{WAVES} {
        x += 0.2 * height * sin(3.0 / (height - 0.05) + view.x * 2.0);
    }
    return vec4f(sky(x, -height) * vec3f(0.5, 0.65, 0.75), 1.0);
}
