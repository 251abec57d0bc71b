//! Variants against the devices that the manifest names.

use crate::tree::{Tree, tree};
use drift_types::table::Limit;

fn on(targets: &str, code: &str, features: &str) -> Tree {
    tree(&format!(
        "{code}\n-- drift.toml\ntargets = [{targets}]\n[shaders.main]\nsource = 'main.wgsl'\n[shaders.main.features]\n{features}"
    ))
}

/// A fragment shader in which the feature `A` reads `a` textures, and `B` reads `b` others.
fn textures(a: u32, b: u32) -> String {
    let declared: String = (0..a + b)
        .map(|at| format!("@group(0) @binding({at}) var t{at}: texture_2d<f32>;\n"))
        .collect();
    let used = |range: std::ops::Range<u32>| {
        String::from_iter(range.map(|at| format!("_ = textureDimensions(t{at});\n")))
    };
    format!(
        "{declared}@fragment fn fs() {{\n#if A\n{}#endif\n#if B\n{}#endif\n}}",
        used(0..a),
        used(a..a + b)
    )
}

#[test]
fn the_limits_are_wgpus() {
    for &limit in Limit::ALL {
        assert_eq!(limit.in_webgpu(), drift_types::read_limit!(wgpu::Limits::defaults(), limit));
        assert_eq!(
            limit.in_webgl2(),
            drift_types::read_limit!(wgpu::Limits::downlevel_webgl2_defaults(), limit)
        );
    }
}

#[test]
fn a_failure_names_the_limit_both_numbers_and_the_features() {
    on("'webgpu'", &textures(10, 9), "A = {}\nB = {}").refuses(&[
        "does not fit webgpu",
        "`max_sampled_textures_per_shader_stage` is 16",
        "needs 19",
        "A is on and B is on (1 of 4",
    ]);
    on("", &textures(10, 9), "A = {}\nB = {}").compile();
    on("'native'", "@compute @workgroup_size(#{N}, 32) fn main() {}", "N = { values = [8, 16] }")
        .refuses(&["max_compute_invocations_per_workgroup", "256", "512", "N is 16"]);
}

#[test]
fn a_variant_that_steps_down_to_one_that_fits_is_excused() {
    on("'webgpu'", &textures(10, 9), "A = {}\nB = { optional = true }").compile();
    on("'webgpu'", &textures(17, 1), "A = {}\nB = { optional = true }")
        .refuses(&["fails when A is on (2 of 4"]);
}

#[test]
fn the_shared_layout_must_fit_too() {
    let features = "A = {}\nB = {}\n[[shaders.main.rules]]\nrequire = '!A || !B'\nreason = 'r'";
    let tree = on("'webgpu'", &textures(10, 9), features);
    tree.refuses(&["the layout that the variants of `main` share", "needs 19", "`split`"]);
    tree.edit("drift.toml", "source", "split.0 = ['A']\nsource");
    tree.compile();
}

#[test]
fn capabilities_are_checked() {
    let wide = "OUT; MAIN {\n#if WIDE\nout[0] = u32(u64(out[1]) * 3lu);\n#endif\n}";
    on("'native'", wide, "WIDE = {}").compile();
    on("'webgpu'", wide, "WIDE = {}").refuses(&["SHADER_INT64", "WIDE is on"]);
    on("'webgl2'", "MAIN {}", "").refuses(&["COMPUTE_SHADERS"]);
    let storage = "@group(0) @binding(0) var<storage> s: vec4f;\n@fragment fn fs() -> @location(0) vec4f { return s; }";
    on("'webgl2'", storage, "").refuses(&["`max_storage_buffers_per_shader_stage` is 0"]);
}

#[test]
fn back_ends_must_translate_each_variant() {
    let load = "@group(0) @binding(0) var depth: texture_depth_2d;
        @fragment fn fs() -> @location(0) vec4f {
        #if LOAD
            return vec4(textureLoad(depth, vec2(0), 0));
        #else
            return vec4(0.0);
        #endif
        }";
    on("'native', 'webgpu'", load, "LOAD = {}").compile();
    on("'webgl2'", load, "LOAD = {}").refuses(&[
        "translate `fs` to GLSL ES 3.00",
        "main.wgsl:2:",
        "LOAD is on",
    ]);
    on("'native'", "enable wgpu_f64;\nOUT; MAIN { out[0] = u32(f64(out[1]) * 0.5lf); }", "")
        .refuses(&["to MSL"]);
}

#[test]
fn a_stand_in_needs_a_group_to_spare() {
    let code = "@group(3) @binding(0) var<uniform> u: u32;\nMAIN { if #{A} { _ = u; } }";
    on("'webgpu'", code, "A = { dynamic = true }").refuses(&[
        "`max_bind_groups` is 4",
        "needs 5",
        "stand-in",
    ]);
}

#[test]
fn a_storage_texture_needs_its_format_and_its_access() {
    let storing = |targets, ty: &str| {
        let code = format!(
            "@group(0) @binding(0) var image: texture_storage_2d<{ty}>;\nMAIN {{ _ = textureDimensions(image); }}"
        );
        on(targets, &code, "")
    };
    for ty in ["rgba8unorm, read", "r32float, read_write", "bgra8unorm, write"] {
        storing("'webgpu'", ty).compile();
    }
    storing("'webgpu'", "rgba8unorm, read_write").refuses(&["`image", "rgba8unorm", "read_write"]);
    storing("'native'", "r8unorm, write").compile();
}

#[test]
fn webgl2_takes_uniforms_in_multiples_of_16_bytes() {
    let code = "struct Clock { time: vec4f,\n#if LATE\nstep: f32,\n#endif\n}
        @group(0) @binding(0) var<uniform> clock: Clock;
        @group(0) @binding(1) var<uniform> sun: vec3f;
        @fragment fn fs() -> @location(0) vec4f {\n#if LIT\n_ = sun;\n#endif\nreturn clock.time; }";
    let features = "LATE = {}\nLIT = {}";
    on("'native', 'webgpu'", code, features).compile();
    on("'webgl2'", code, features).refuses(&["`sun", "12 bytes", "multiple of 16", "LIT is on"]);
}

#[test]
fn webgl2_has_sixteen_textures_for_both_stages_together() {
    let code = |count: u32| {
        let vertex = String::from_iter((0..8).map(|at| format!("_ = textureDimensions(t{at});")));
        let vertex =
            format!("@vertex fn vs() -> @builtin(position) vec4f {{ {vertex} return vec4f(); }}");
        format!(
            "{}\n{vertex}\n-- drift.toml\ntargets = ['webgpu', 'webgl2']\ndefines = {{ A = false, B = true }}\nshaders.main.source = 'main.wgsl'",
            textures(8, count - 8)
        )
    };
    tree(&code(16)).compile();
    tree(&code(17)).refuses(&["does not fit webgl2", "16 textures", "needs 17"]);
}

#[test]
fn a_binding_array_cannot_share_its_group_with_a_uniform() {
    let code = "enable wgpu_binding_array;
        @group(0) @binding(0) var many: binding_array<texture_2d<f32>, 4>;
        @group(0) @binding(1) var<uniform> which: u32;
        MAIN {\n#if A\n_ = textureDimensions(many[0]);\n#endif\n#if B\n_ = which;\n#endif\n}";
    let tree = on("'native'", code, "A = {}\nB = {}");
    tree.refuses(&["the uniform `which`", "`many`", "A is on and B is on"]);
    tree.edit(
        "drift.toml",
        "B = {}",
        "B = {}\n[[shaders.main.rules]]\nrequire = '!A || !B'\nreason = 'r'",
    );
    tree.refuses(&["the layout that the variants of `main` share", "the uniform `which`"]);
    tree.edit("main.wgsl", "@group(0) @binding(1)", "@group(1) @binding(1)");
    tree.compile();
}

#[test]
fn webgpu_needs_the_parentheses_that_browsers_do() {
    let with = |targets, value: &str| {
        let locals = "let a = out[0]; let b = out[1]; let p = a > 0u; let q = b > 0u;";
        on(targets, &format!("OUT; MAIN {{ {locals}\n_ = {value}; }}"), "")
    };
    let mixed =
        ["p && q || p", "a & b | a", "a << b + a", "a * b & a", "p == q == p", "p & q && p"];
    for value in mixed.into_iter().chain(["max(a, out[a >> b >> a])"]) {
        with("'webgpu'", value).refuses(&["without parentheses", "main.wgsl:2"]);
        with("'native'", value).compile();
    }
    for value in ["(p && q) || p || a > b", "a & b & ~a", "a << b == a + b * a", "-i32(a) << b"] {
        with("'webgpu'", value).compile();
    }
}
