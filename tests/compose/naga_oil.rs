//! Shaders that naga_oil composes, and that composer as the reference for drift's own.

use crate::programs::{Program, Rules, results};
use crate::tree::{Tree, assert_says, dispatch, tree};
use fastrand::Rng;
use std::collections::BTreeSet;

const KEY: &str = "composer = 'naga_oil'";

fn oiled(files: &str) -> Tree {
    tree(files).with_key(KEY)
}

#[test]
fn seeded_trees_mean_the_same_under_both_composers() {
    let mut seen = BTreeSet::new();
    for seed in 0..12 {
        let tree = Program::new(seed, Rules { is_plain: true, ..Rules::default() }).in_modules();
        let ours = results(&tree);
        assert_eq!(results(&tree.with_key(KEY)), ours, "seed {seed}");
        seen.extend(ours);
    }
    assert!(seen.len() > 40, "the programs should tell variants apart");
}

#[test]
fn replacements_wrap_each_other_in_the_same_order_under_both_composers() {
    let mut orders = BTreeSet::new();
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut module = |index: usize| {
            let mut imports = Vec::from_iter((1..index).filter(|_| index == 6 || rng.bool()));
            rng.shuffle(&mut imports);
            let uses = String::from_iter(imports.iter().map(|at| format!("m{at}x::touch(); ")));
            let hook = format!(
                "override fn lib::hook(x: u32) -> u32 {{ return lib::hook(x) * 10u + {index}u; }}"
            );
            format!(
                "fn touch() {{ {uses}}}\n{}\n",
                if rng.u32(0..4) > 0 { hook.as_str() } else { "" }
            )
        };
        let modules =
            String::from_iter((1..6).map(|index| format!("-- m{index}x.wgsl\n{}", module(index))));
        let lib = "-- lib.wgsl\nvirtual fn hook(x: u32) -> u32 { return x; }";
        let tree = tree(&format!(
            "{}OUT; MAIN {{ touch(); out[0] = lib::hook(9u); }}\n{modules}{lib}",
            module(6)
        ));
        let ours = results(&tree);
        assert_eq!(results(&tree.with_key(KEY)), ours, "seed {seed}");
        orders.extend(ours);
    }
    assert!(orders.len() > 8);
}

#[test]
fn naga_oils_own_behaviour_holds() {
    let files = "#ifdef NEVER
        #define EXTRA
        #endif
        OUT; MAIN {
        #ifdef EXTRA
            out[0] = 1u;
        #endif
        #if N == 2 && N == 3
            out[1] = #{N}u;
        #endif
        #ifdef MODE_TOON
            out[2] = 1u;
        #endif
        }
        -- features
        N = { values = [2, 3] }
        MODE = { values = ['FLAT', 'TOON'] }";
    oiled(files).computes("", &[1, 2, 0]).computes("N=3,MODE=TOON", &[1, 0, 1]);
    tree(files).with_settings("undeclared = 'off'").computes("", &[0, 0, 0]);
}

#[test]
fn the_interface_keeps_the_authors_names() {
    let files = "#import lib::{view2, dim}
        struct Varying { @builtin(position) clip: vec4f, @location(0) uv0: vec2f }
        override scale: f32 = 2.0;
        fn grow(scale: f32) -> f32 { return scale; }
        @vertex fn vs_main2(@location(0) pos0: vec4f, @location(1) uv: vec2f) -> Varying {
            var result = Varying(pos0 * grow(scale) * dim(), uv);
            { var uv = view2.tint.xy; result.uv0 += uv; }
            return result;
        }
        -- lib.wgsl
        struct View { tint: vec4f }
        @group(0) @binding(0) var<uniform> view2: View;
        @id(4) override fade: f32 = 1.0;
        fn dim() -> f32 { return fade; }";
    let (ours, theirs) = (tree(files).table(), oiled(files).table());
    assert_eq!(
        (&theirs.entry_points, &theirs.bindings, &theirs.overrides),
        (&ours.entry_points, &ours.bindings, &ours.overrides)
    );
    let pages = drift_shaders::snapshot::render(&oiled(files).compile(), &[]).unwrap();
    assert_says(&pages["module-lib"], &["fn lib__dim()", "override fade"]);

    let scaled =
        oiled("override gain2: u32 = 1u; OUT; MAIN { out[0] = gain2; }").expand("").unwrap();
    assert_eq!(dispatch(&scaled, "main", &[("gain2", 7.0)])[0], 7);
}

#[test]
fn what_the_round_trip_would_change_is_refused_by_its_cause() {
    let sized = |attribute: &str| {
        format!(
            "struct S {{ a: u32, {attribute} b: u32, c: u32 }} @group(0) @binding(1) var<storage> s: S;"
        )
    };
    for (code, cause) in [
        (format!("{}\nOUT; MAIN {{ out[0] = s.c; }}", sized("@size(16)")), "`@size`"),
        (
            format!("OUT; MAIN {{ out[0] = lib::s.c; }}\n-- lib.wgsl\n{}", sized("@align(16)")),
            "`@align`",
        ),
        (
            "override n = 2u; @compute @workgroup_size(n) fn main() { _ = n; }".into(),
            "`n` in `@workgroup_size`",
        ),
        (
            "override n = 2u; var<workgroup> a: array<u32, n>; MAIN { a[0] = 1u; }".into(),
            "`n` in the length",
        ),
        (
            "override a = 1u; override b = a * 2u; OUT; MAIN { out[0] = b; }".into(),
            "computed from the override `a`",
        ),
        ("diagnostic(off, derivative_uniformity);\nMAIN {}".into(), "`diagnostic`"),
        (
            "@group(0) @binding(auto) var<storage> s: u32; MAIN { _ = s; }".into(),
            "`@binding(auto)`",
        ),
        ("MAIN { _ = lib::f(); }\n-- lib.wesl\nfn f() -> u32 { return 1u; }".into(), "is WESL"),
        (
            "MAIN {\n#if MODE == A\n#endif\n}\n-- features\nMODE = { values = ['A', 'B'] }".into(),
            "cannot be given `MODE`",
        ),
        ("MAIN { _ = #{A}; }\n-- features\nA = { dynamic = true }".into(), "`dynamic` feature `A`"),
        (
            "MAIN { _ = #{A}; }\n-- features\nA = { mode = 'override' }".into(),
            "`override` feature `A`",
        ),
    ] {
        assert_says(&oiled(&code).errors().join("\n"), &["naga_oil cannot", cause]);
    }
    // What a text does not have cannot change it.
    oiled(&format!(
        "OUT; MAIN {{ out[0] = lib::f(); }}\n-- lib.wgsl\nfn f() -> u32 {{ return 3u; }}\n{}",
        sized("@size(16)")
    ))
    .computes("", &[3]);
}

#[test]
fn errors_have_their_line_and_their_condition() {
    oiled("MAIN { lib::f(); }\n-- lib.wgsl\nfn f() {\n#ifdef A\n_ = mask;\n#endif\n}\n-- features\nA = {}")
        .refuses(&["lib.wgsl:3:", "`mask`", "A is on (1 of 2"]);
    oiled("MAIN {\ngone::f();\n}").refuses(&["main.wgsl:2:", "gone::f", "no module `gone`"]);
    oiled("MAIN { a::f(); }\n-- a.wgsl\nfn f() { b::g(); }\n-- b.wgsl\nfn g() { a::f(); }")
        .refuses(&["import cycle: `a` -> `b` -> `a`"]);
    oiled("@group(0) @binding(0) var<storage> s: u32;\n@fragment fn main() { _ = s; }")
        .with_key("targets = ['webgl2']")
        .refuses(&["does not fit webgl2"]);
    let twins =
        "\n-- a.wgsl\n#define_import_path lib\n-- b.wgsl\n#define_import_path lib\n-- c.wgsl";
    oiled(&format!("MAIN {{\n#ifdef NEVER\nlib::f();\n#endif\n}}{twins}")).compile();
    oiled(&format!("MAIN {{\nlib::f();\n}}{twins}")).refuses(&[
        "main.wgsl:2:",
        "more than one file",
        "`exclude`",
    ]);
    oiled("struct Unused { @size(8) a: u32 }\nMAIN { gone(); }").refuses(&["`gone`"]);
    let level = |at: usize| {
        ["a", "b"]
            .map(|side| {
                format!("-- {side}{at}x.wgsl\nfn f() {{ a{0}x::f(); b{0}x::f(); }}\n", at + 1)
            })
            .concat()
    };
    oiled(&format!("MAIN {{ a0x::f(); }}\n{}", String::from_iter((0..30).map(level))))
        .refuses(&["the limit is 100000"]);
}
