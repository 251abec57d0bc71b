//! An error names the author's file, the cause, and the variants that have it.

use crate::tree::{assert_says, tree};

#[test]
fn an_error_in_a_module_shows_its_condition_imports_and_a_way_out() {
    let tree = tree(
        "#import fx::leaf
        OUT; MAIN { out[0] = leaf::cut(); }
        -- fx/leaf.wgsl
        fn cut() -> u32 { return inner::f(); }
        -- inner.wgsl
        fn f() -> u32 {
        #if HAS_UV
        let mask = 1u;
        #endif
        #if CUTOUT && MODE != FLAT
        return mask;
        #else
        return #{SPARE}u;
        #endif
        }
        -- features
        HAS_UV = {}
        CUTOUT = {}
        SPARE = { values = [1, 2] }
        MODE = { values = ['FLAT', 'TOON', 'INK'] }",
    );
    let expected = r#"error: no definition in scope for identifier `mask`
 --> inner.wgsl:6:8
  |
6 | return mask;
  |        ^^^^
  |
 ::: inner.wgsl:3:5
  |
3 | let mask = 1u;
  |     ---- it is declared here, but only when `HAS_UV`
  |
  = fails when CUTOUT is on and MODE is TOON or INK and HAS_UV is off (4 of 24 variants of `main`)
  = imported by main.wgsl -> fx/leaf.wgsl -> inner.wgsl
  = help: if that combination is never used, add a rule: require = "!CUTOUT || MODE == FLAT || HAS_UV""#;
    assert_eq!(tree.errors().concat().replace('\\', "/"), expected);

    let rule = expected.rsplit(": ").next().unwrap();
    tree.write(
        "drift.toml",
        tree.read("drift.toml") + &format!("[[shaders.main.rules]]\n{rule}\nreason = 'r'"),
    );
    assert_eq!(tree.table().shaders[0].variants.keys.len(), 20);
}

#[test]
fn independent_errors_come_in_one_run_and_each_once() {
    let tree = tree(
        "OUT; MAIN { out[0] = a::one() + a::two() + b::three() + a::one(); let x: u32 = 1.5; }
        fn unused() { nope(); }
        fn torn() {
        #if TYPO
        #endif
        }
        -- a.wgsl
        fn one() -> u32 { return vec2(1.0) * vec3(#{N}.0); }
        fn two() -> u32 { return 1u +; }
        -- b.wgsl
        struct Bad { flag: bool }
        @group(0) @binding(2) var<uniform> bad: Bad;
        fn three() -> u32 { return u32(bad.flag); }
        -- features
        N = { values = [1, 2, 3] }",
    );
    let errors = tree.errors();
    let places =
        ["a.wgsl:1:", "a.wgsl:2:", "b.wgsl:2:", "main.wgsl:1:", "main.wgsl:2:15", "main.wgsl:4:5"];
    assert_eq!(errors.len(), places.len(), "{}", errors.join("\n"));
    for (error, place) in errors.iter().zip(places) {
        assert_says(error, &[&format!("--> {place}"), "fails in every variant"]);
    }
}

#[test]
fn types_are_called_what_the_author_calls_them() {
    let tree = tree(
        "OUT; MAIN { out[0] = lib::take(lib::Other(1u)); }
        -- lib.wgsl
        struct Light { x: u32 } struct Other { x: u32 }
        fn take(light: Light) -> u32 { return light.x; }",
    );
    tree.refuses(&["main.wgsl:1:", "Light", "Other"]);
    assert!(!tree.errors()[0].contains("lib__"));
}

#[test]
fn slips_of_the_hand_get_suggestions() {
    let lib =
        "-- fx/noise.wgsl\nfn grain() -> u32 { return 1u; }\n-- features\nTAPS = { values = [1] }";
    for (import, call, words) in [
        ("#import fx::nosie::grain", "grain()", ["main.wgsl:1:", "`fx::noise::grain`"]),
        ("#import fx::noise::grian", "grian()", ["main.wgsl:1:", "did you mean `grain`"]),
        ("#import fx::noise", "noise::gran()", ["main.wgsl:2:", "did you mean `grain`"]),
        ("", "grain()", ["main.wgsl:2:", "#import fx::noise::grain"]),
        ("", "u32(normalise(1.0))", ["main.wgsl:2:", "`normalize`"]),
        ("", "TAPS", ["main.wgsl:2:", "#{TAPS}"]),
        ("", "#{TAPZ}", ["main.wgsl:2:", "did you mean `TAPS`"]),
        ("#inport fx::noise", "1u", ["main.wgsl:1:", "`#import`"]),
        ("#import fx::nose::*", "1u", ["main.wgsl:1:", "did you mean `fx::noise`"]),
    ] {
        tree(&format!("{import}\nOUT; MAIN {{ out[0] = {call}; }}\n{lib}")).refuses(&words);
    }
}

#[test]
fn cycles_are_shown_as_cycles() {
    tree(
        "OUT; MAIN { out[0] = a::f(); }
        -- a.wgsl
        fn f() -> u32 { return b::g(); }
        const K = 1u;
        -- b.wgsl
        fn g() -> u32 { return c::h(); }
        -- c.wgsl
        fn h() -> u32 {
        #if LOOP
        return a::K;
        #else
        return 1u;
        #endif
        }
        -- features
        LOOP = {}",
    )
    .refuses(&["import cycle: `a` -> `b` -> `c` -> `a`", "LOOP is on"]);
    tree("OUT; MAIN { out[0] = lib::f(); }\n-- lib.wgsl\nfn f() -> u32 { return g(); }\nfn g() -> u32 { return f(); }")
        .refuses(&["cycle: `f` -> `g` -> `f`", "lib.wgsl:2:24"]);
}

#[test]
fn separate_cycles_are_separate_errors() {
    let pair = |a, b| {
        format!("-- {a}.wgsl\nconst x = {b}::y;\nconst z = 1;\n-- {b}.wgsl\nconst y = {a}::z;\n")
    };
    let tree = tree(&format!("MAIN {{ _ = a::x + c::x; }}\n{}{}", pair("a", "b"), pair("c", "d")));
    assert_eq!(tree.errors().iter().filter(|error| error.contains("import cycle")).count(), 2);
}

#[test]
fn clashes_name_both_sides() {
    let main = "OUT; MAIN { out[0] = u32(a::x + b::x); }";
    let both = |a: &str, b: &str| tree(&format!("{main}\n-- a.wgsl\n{a}\n-- b.wgsl\n{b}"));
    let slot = "@group(1) @binding(3) var<uniform> x: u32;";
    both(slot, slot).refuses(&[
        "`a::x` and `b::x`",
        "@group(1) @binding(3)",
        "a.wgsl:1",
        "b.wgsl:1",
    ]);
    both("override x: u32;", "override x: u32;").refuses(&["called `x`", "a.wgsl:1", "b.wgsl:1"]);
    both("@id(1) override x: u32;", "@id(1) override y: u32; var<private> x = y;")
        .refuses(&["`x` and `y` both have @id(1)"]);
    both("override max: u32; var<private> x = max;", "const x = max(1u, 2u);")
        .refuses(&["hide WGSL's own `max`"]);
    assert_says(
        &both("const x = 1;", "#define_import_path a").errors()[0],
        &["`a.wgsl` and `b.wgsl`"],
    );
    both("const x = 1; const x = 2;", "const x = 2;").refuses(&["redefinition of `x`"]);
    tree("#import a::x\n#import b::x\nOUT; MAIN { out[0] = x; }")
        .refuses(&["two imports", "main.wgsl:2:"]);
    both(
        "diagnostic(off, derivative_uniformity); const x = 1;",
        "diagnostic(error, derivative_uniformity); const x = 1;",
    )
    .refuses(&["conflicting", "a.wgsl:1", "b.wgsl:1"]);
}

#[test]
fn only_what_one_entry_point_uses_can_collide() {
    let tree = tree(
        "@group(0) @binding(0) var<storage, read_write> a: u32;
        @group(0) @binding(0) var<storage, read_write> b: u32;
        @compute @workgroup_size(1) fn first() { a = 1u; }
        @compute @workgroup_size(1) fn second() { b = 1u;
        #if BOTH
        a = 2u;
        #endif
        }
        -- features
        BOTH = {}",
    );
    tree.refuses(&["`a` and `b`", "BOTH is on (1 of 2"]);
    assert!(tree.expand("").is_ok() && tree.expand("BOTH").is_err());
}

#[test]
fn what_fails_only_in_a_stage_or_under_its_directives_is_found() {
    tree(
        "@vertex fn vs() -> @builtin(position) vec4f { return vec4(lib::slope()); }
        @fragment fn fs() -> @location(0) vec4f { return vec4(lib::slope()); }
        -- lib.wgsl
        var<private> v: f32;
        fn slope() -> f32 {
        #if FINE
        return dpdx(v);
        #else
        return v;
        #endif
        }
        -- features
        FINE = {}",
    )
    .refuses(&["main.wgsl:1:12", "stage", "FINE is on"]);
    tree(
        "#if HALF\nenable f16;\n#endif\nOUT; MAIN { out[0] = u32(1.0h); }\n-- features\nHALF = {}",
    )
    .refuses(&["f16", "HALF is off"]);
    tree("OUT; MAIN { out[0] = lib::N; }\n-- lib.wgsl\nconst N = #{N}u;\nconst_assert N < 4;\n-- features\nN = { values = [2, 4] }")
        .refuses(&["lib.wgsl:2:", "N is 4"]);
}

#[test]
fn a_replacement_must_fit_a_virtual_function() {
    let with = |own: &str| {
        tree(&format!(
            "{own}\nOUT; MAIN {{ lib::run(); }}\n-- lib.wgsl\nvirtual fn hook(x: u32) {{}}\nfn run() {{ hook(1); }}"
        ))
    };
    with("override fn lib::run() {}").refuses(&["not virtual", "lib.wgsl:2"]);
    with("override fn lib::hook(x: f32) {}").refuses(&["another signature", "lib.wgsl:1"]);
    with("override fn lib::hok(x: u32) {}").refuses(&["did you mean `hook`"]);
    with("override fn lib::hook(x: u32) {}\noverride fn lib::hook(x: u32) {}").refuses(&["twice"]);
}

#[test]
fn a_run_time_feature_is_only_a_value() {
    for kind in ["dynamic = true", "mode = 'override'"] {
        let with = |code: &str| {
            tree(&format!(
                "{code}\nOUT; MAIN {{ out[0] = #{{N}}; }}\n-- features\nN = {{ values = [1, 2], {kind} }}"
            ))
        };
        with("#if N == 1\n#endif").refuses(&["main.wgsl:1:5", "only as a value"]);
        with("const K = #{N};").refuses(&["main.wgsl:1:11", "const expression"]);
        with("fn f() { var a: array<u32, #{N}>; }")
            .refuses(&["main.wgsl:1:28", "const expression"]);
    }
}

#[test]
fn broken_text_is_refused_where_it_breaks() {
    for (code, words) in [
        ("#endif", ["main.wgsl:1:1", "closes no `#if`"]),
        ("#if true\n#else\n#else\n#endif", ["main.wgsl:3:1", "follows an `#else`"]),
        ("#if true false\n#endif", ["main.wgsl:1:10", "expected `&&`"]),
        ("#define X abc", ["main.wgsl:1:11", "a bool, an integer or a float"]),
        ("/* open", ["main.wgsl:1:1", "no `*/`"]),
        ("fn f() { if true {\n}", ["main.wgsl:1:8", "never closed"]),
        ("const a = 1\nconst b = 2;", ["main.wgsl:1:11", "expected `;`"]),
        ("fn f(x u32) {}", ["main.wgsl:1:8", "expected `:`"]),
        ("fn f() { let é = 1; let ü = é $ 2; }", ["main.wgsl:1:31", "expected `;`"]),
        ("const filter = 1;", ["main.wgsl:1:7", "reserved"]),
        ("enable nothing;", ["main.wgsl:1:8", "nothing"]),
        (
            "@group(0) @binding(auto) var s: sampler;",
            ["main.wgsl:1:20", "give the binding a number"],
        ),
    ] {
        tree(&format!("{code}\nMAIN {{}}")).refuses(&words);
    }
    tree("MAIN {}\n@group(0) @binding(0)").refuses(&["main.wgsl:2:1", "no declaration follows"]);
    tree("fn helper() {}").refuses(&["no entry point"]);
    tree("MAIN {}\nstray").refuses(&["main.wgsl:2:1", "expected a declaration"]);
}

#[test]
fn idle_features_and_rules_are_warned_of() {
    let tree = tree(
        "OUT; MAIN {
        #if USED
            out[0] = 1u;
        #endif
        #if COMMENT
            // nothing
        #endif
        }
        -- features
        USED = {}
        COMMENT = {}
        UNREAD = { mode = 'override' }
        [[shaders.main.rules]]
        require = 'USED || !USED'
        reason = 'always true'
        [[shaders.main.rules]]
        require = '!(USED && COMMENT)'
        reason = 'excludes one'",
    );
    let output = tree.compile();
    let warnings =
        output.warnings().iter().map(|warning| (warning.location().unwrap().1, warning.message()));
    let expected = [
        (5, "the feature `COMMENT` changes nothing in `main`"),
        (6, "the feature `UNREAD` changes nothing in `main`"),
        (8, "this rule excludes nothing"),
    ];
    assert_eq!(Vec::from_iter(warnings), expected);
    assert!(output.warnings().iter().all(|warning| !warning.is_error()));
}

#[test]
fn an_error_that_hides_another_is_no_part_of_its_condition() {
    let tree = tree(
        "MAIN {\n#if A\nlet x = foo;\n#endif\n#if B\nlet y: u32 = 2.5;\n#else\nlet z: u32 = 0.5;\n#endif\n}
        -- features
        A = {}
        B = {}",
    );
    let expected = ["when A is on (2 of 4", "when B is on (2 of 4", "when B is off (2 of 4"];
    assert_eq!(tree.errors().len(), 3);
    tree.errors().iter().zip(expected).for_each(|(error, words)| assert_says(error, &[words]));
}

#[test]
fn a_variant_that_naga_refuses_is_no_part_of_a_later_faults_condition() {
    let with = |guard: &str| {
        tree(&format!(
            "@group(0) @binding(7) var<uniform> y: f32;\n@group(0) @binding(7) var<uniform> z: f32;
            MAIN {{\n_ = y;\n#if {guard}\n_ = z;\n#endif\n#if A && B\n_ = nope;\n#endif\n}}
            -- features
            A = {{}}
            B = {{}}"
        ))
    };
    for (guard, words) in [("true", "fails in every variant"), ("A", "fails when A is on (2 of 4")]
    {
        let errors = with(guard).errors();
        assert_eq!(errors.len(), 2);
        assert_says(&errors[0], &["@binding(7)", words]);
        assert_says(&errors[1], &["`nope`", "(1 of 4"]);
    }
}

#[test]
fn every_value_of_an_override_feature_must_give_a_pipeline() {
    let with = |rule: &str| {
        tree(&format!(
            "OUT; MAIN {{\nif #{{N}} > 0u {{ out[0] = 12u / #{{N}}; }}\n}}\n-- features
            N = {{ values = [2, 0], mode = 'override' }}\n{rule}"
        ))
    };
    with("").refuses(&["main.wgsl:2:", "zero", "`N` is 0"]);
    with("[[shaders.main.rules]]\nrequire = 'N != 0'\nreason = 'r'").compile();
}

#[test]
fn a_fifth_group_and_an_unlisted_feature_are_warned_of() {
    let tree = tree(
        "@group(3) @binding(0) var<uniform> u: u32; MAIN { if #{A} { _ = u; } }
        -- features
        A = { dynamic = true }
        [features]
        SPARE = {}",
    );
    let warnings = tree.plain(format!("{:?}", tree.compile().warnings()));
    assert_says(&warnings, &["more than the 4 bind groups", "`SPARE` changes nothing"]);
}

#[test]
fn a_wrong_operand_on_the_next_line_is_reported_at_its_logical_operator() {
    tree("OUT;\nMAIN { var on = out[0] > 0u;\non = on &&\nout[1]; }")
        .refuses(&["`out[1]`", "main.wgsl:3:9"]);
}
