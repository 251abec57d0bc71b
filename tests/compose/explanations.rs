//! What errors say beyond their cause, and the warnings for what is allowed and probably not meant.

use crate::tree::{assert_says, drift, tree, wesl};

const FLAGS: &str = "\n-- features\nA = {}\nN = { values = [4, 8] }";

#[test]
fn a_hidden_name_is_shown_with_the_condition_that_hides_it() {
    let with = |code: &str| tree(&format!("{code}{FLAGS}")).with_settings("undeclared = 'off'");
    let lib = "\n-- lib.wgsl\n#if N > 8\n#elif LOW\n#else\n#ifndef HIGH\n#else\nconst k = 1u;\n#endif\n#endif";
    with(&format!("const x = lib::k; MAIN {{}}{lib}"))
        .refuses(&["lib.wgsl:6:", "`!(N > 8) && !LOW && HIGH`"]);
    with("#ifdef LOW\n#import lib::k\n#endif\nconst x = k; MAIN {}")
        .refuses(&["main.wgsl:2:", "only when `LOW`"]);
    with("#ifdef LOW\n#import a::lib\n#endif\nconst x = lib::k; MAIN {}")
        .refuses(&["main.wgsl:2:", "only when `LOW`"]);
    with("fn f(\n#if LOW || HIGH\np: u32\n#endif\n) { _ = p; } MAIN {}")
        .refuses(&["only when `LOW || HIGH`"]);
    with("struct S { a: u32,\n#if LOW\nuv: u32,\n#endif\n} MAIN { _ = S().uv; }")
        .refuses(&["main.wgsl:3:", "only when `LOW`"]);
    with("#ifdef LOW\nMAIN {}\n#endif").refuses(&["no entry point", "only when `LOW`"]);
    // What the use is inside too is left unsaid.
    with("MAIN {\n#if A\n#if LOW\nlet v = 1;\n#endif\n_ = v;\n#endif\n}")
        .refuses(&["only when `LOW`"]);
    wesl(&format!("struct S {{ a: u32, @if(!A) uv: u32 }} MAIN {{ _ = S().uv; }}{FLAGS}"))
        .refuses(&["only when `!A`", "add a rule"]);

    let elsewhere = with("fn f() {\n#if LOW\nlet v = 1;\n#endif\n} MAIN { _ = v; }").errors();
    assert!(!elsewhere[0].contains("LOW"), "{}", elsewhere[0]);
    let kernels = with("MAIN {}\n#if A\n@compute @workgroup_size(1) fn other() {}\n#endif");
    assert_says(
        &drift(kernels.dir(), &["expand", ".", "main", "--entry", "other"]).stderr,
        &["only when `A`"],
    );
}

#[test]
fn a_rule_is_offered_only_where_features_can_be_the_cause() {
    let offers_rule = |statement: &str| {
        let errors = tree(&format!("MAIN {{\n#if A\n{statement}\n#endif\n}}{FLAGS}")).errors();
        assert_says(&errors[0], &["A is on"]);
        errors[0].contains("add a rule")
    };
    for slip in [
        "let x = 1 +;",
        "let x = 1 let y = 2;",
        "let x = (1;",
        "retrun x;",
        "_ = #{GONE};",
        "#if GONE\n#endif",
        "_ = gone::x;",
        "if {}",
    ] {
        assert!(!offers_rule(slip), "{slip}");
    }
    assert!(offers_rule("let x: u32 = 1.5;"));
}

#[test]
fn one_bad_bracket_hides_no_other_error_and_causes_none() {
    for broken in [
        "fn broken() { let x = (1; }",
        "fn broken() { if true { }",
        "fn broken() { } }",
        "fn broken( { }",
        "const broken = array(1, 2;",
        "struct broken { a: u32 ]",
        "@group(0 @binding(1) var<uniform> broken: u32;",
    ] {
        let tree = tree(&format!(
            "const a = first;\n{broken}\n@must_use fn b() -> u32 {{ return 1.5; }}\nconst c = second; MAIN {{ broken(); _ = b(); }}"
        ));
        let errors = tree.errors();
        assert_eq!(errors.len(), 4, "{broken}\n{}", errors.join("\n"));
        (1..)
            .zip(&errors)
            .for_each(|(line, error)| assert_says(error, &[format!("--> main.wgsl:{line}:")]));
    }
}

#[test]
fn namesakes_are_told_apart_and_others_keep_their_short_names() {
    let tree = tree(
        "MAIN { left::take(right::Span()); }
        -- left.wgsl
        struct Span { v: u32 } fn take(span: Span) {}
        -- right.wgsl
        struct Span { v: u32 }",
    );
    tree.refuses(&["`left::Span`", "`right::Span`"]);
}

#[test]
fn an_import_of_nothing_is_a_warning() {
    let with = |import: &str| {
        tree(&format!("{import}\nMAIN {{}}\n-- fx/noise.wgsl\n#if false\nconst grain = 1;\n#endif"))
    };
    with("#import fx::nose").warns(&["main.wgsl:1:9", "did you mean `fx::noise`"]);
    with("#import fx::noise::grian").warns(&["no item `grian`", "did you mean `grain`"]);
    with("#import gone::{a}").warns(&["no module `gone"]);
    for fine in [
        "#import fx",
        "#import fx::noise",
        "#import fx::noise::grain",
        "#if false\n#import gone\n#endif",
        "import gone::a;",
    ] {
        assert_eq!(with(fine).warnings(), [""; 0], "{fine}");
    }
}

#[test]
fn a_comparison_that_cannot_mean_what_it_says_is_a_warning() {
    let with = |condition: &str| {
        let code = format!(
            "OUT; MAIN {{ out[0] = #{{N}}u + u32(#{{A}});\n#if {condition}\nout[1] = 1u;\n#endif\n}}{FLAGS}"
        );
        tree(&code).with_settings("undeclared = 'off'")
    };
    with("SLOTS >= 3").warns(&["main.wgsl:2:5", "`SLOTS` is compared, and has no value"]);
    with("N < SLOTS").warns(&["main.wgsl:2:9", "`SLOTS`"]);
    with("MODE == TOON").warns(&["`MODE`"]);
    with("N == 5").warns(&["`N` is never 5", "its values are 4, 8"]);
    with("A && 16u != N").warns(&["`N` is never 16u"]);
    for fine in ["SLOTS", "defined(SLOTS) && SLOTS > 3", "N == 8u", "N > 5"] {
        assert_eq!(with(fine).warnings(), [""; 0], "{fine}");
    }
    let ruled = with("A");
    ruled.write(
        "drift.toml",
        ruled.read("drift.toml")
            + "[[shaders.main.rules]]\nrequire = 'N == 4 || N == 6 || A'\nreason = 'r'",
    );
    ruled.warns(&["drift.toml:", "`N` is never 6"]);
}

#[test]
fn a_top_level_rule_that_applies_to_no_shader_is_a_warning() {
    tree(
        "OUT; MAIN { out[0] = u32(#{A}) + 2u * u32(#{B}); }
        -- drift.toml
        features = { A = {}, B = {} }
        rules = [{ require = '!(A && B)', reason = 'r' }]
        shaders.one = { source = 'main.wgsl', shared = ['A'] }
        shaders.two = { source = 'main.wgsl', shared = ['B'] }",
    )
    .warns(&["drift.toml:2:", "applies to no shader"]);
}
