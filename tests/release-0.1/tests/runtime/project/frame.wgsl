struct View {
    color: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
#ifdef SHADE_TABLE
@group(0) @binding(1) var<storage> shades: array<f32>;
#endif

fn shaded() -> vec4f {
#if SHADE == TABLE
    return vec4(view.color.rgb * shades[0], 1.0);
#elif SHADE == FLAT
    return vec4(view.color.rgb * 0.5, 1.0);
#else
    return view.color;
#endif
}
