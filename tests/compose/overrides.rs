//! Overrides are tried at the values that pipelines give them, and every variant takes the same ones.

use crate::tree::{dispatch, tree};

#[test]
fn a_default_that_has_no_pipeline_is_a_warning() {
    let with = |overrides: &str, code: &str| tree(&format!("{overrides}\nOUT; MAIN {{ {code} }}"));
    with("@id(3) override parts = 0u;", "if parts > 0u { out[0] = 4u / parts; }").warns(&[
        "main.wgsl:2:",
        "zero",
        "`parts`",
    ]);
    with("override a = 2u; override b = a - 2u;", "out[0] = 4u % b;")
        .warns(&["main.wgsl:2:", "`b`"]);
    with("override a = 0u; override b = 4u / a;", "out[0] = b;").warns(&["main.wgsl:1:", "`a`"]);
    with("override n = 0u; var<workgroup> cells: array<u32, n>;", "out[0] = cells[0];")
        .warns(&["`n`"]);
    tree("override n = 0u; @compute @workgroup_size(n) fn main() {}").warns(&["`n`"]);
    for (overrides, code) in [
        ("override parts = 2u;", "out[0] = 4u / parts;"),
        ("override parts: u32; override less = parts - 1u;", "out[0] = 4u / less;"),
        ("override a = 0u; override unread = 4u / a;", "out[0] = a;"),
    ] {
        assert_eq!(with(overrides, code).warnings(), [""; 0], "{overrides}");
    }
}

#[test]
fn override_features_are_tried_in_every_combination_that_the_rules_allow() {
    let with = |divisor: &str, rule: &str| {
        tree(&format!(
            "OUT; MAIN {{ out[0] = 12u / ({divisor}); out[1] = other(); }} fn other() -> u32 {{ return #{{M}}; }}
            -- features
            N = {{ values = [2, 0], mode = 'override' }}
            M = {{ values = [1, 2], mode = 'override' }}
            [[shaders.main.rules]]\nrequire = '{rule}'\nreason = 'r'"
        ))
    };
    with("#{N}", "N != 0 || M == 2").refuses(&["zero", "`N` is 0"]);
    with("#{N} ^ #{M}", "N != 0").refuses(&["zero", "`N` is 2 and `M` is 2"]);
    with("#{N} ^ #{M}", "N != M").compile();
}

#[test]
fn every_variant_has_the_overrides_that_any_reads() {
    let tree = tree(
        "OUT; MAIN { out[0] = 1u;
        #if WINDY
            out[0] = weather::gust;
        #endif
        }
        -- weather.wgsl
        const calm = 2u; override gust = calm; override never_read = 1u;
        #if !WINDY
        const_assert false;
        #endif
        -- features
        WINDY = {}",
    );
    for (set, expected) in [("", 1), ("WINDY", 6)] {
        let wgsl = tree.computes(set, &[expected.min(2)]).expand(set).unwrap();
        assert_eq!(dispatch(&wgsl, "main", &[("gust", 6.0)])[0], expected);
        assert!(!wgsl.contains("never_read"));
    }
}

#[test]
fn overrides_that_no_variant_has_together_may_share_a_name_or_an_id() {
    for (first, second) in
        [("override x", "override x"), ("@id(1) override x", "@id(1) override y")]
    {
        let read = |declaration: &str, value| {
            format!(
                "{declaration} = {value}; fn f() -> u32 {{ return {}; }}",
                &declaration[declaration.len() - 1..]
            )
        };
        tree(&format!(
            "OUT; MAIN {{\n#if A\nout[0] = a::f();\n#else\nout[0] = b::f();\n#endif\n}}\n-- a.wgsl\n{}\n-- b.wgsl\n{}\n-- features\nA = {{}}",
            read(first, "1u"),
            read(second, "2u"),
        ))
        .computes("A", &[1])
        .computes("", &[2]);
    }
}
