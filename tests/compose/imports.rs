//! Imports in the directive dialect that go by a file's path, bring every name, or bring only
//! replacements.

use crate::tree::tree;

#[test]
fn a_quoted_path_may_be_relative_or_have_an_asset_source() {
    tree(
        r#"OUT; MAIN { out[0] = fx::deep::sum(); }
        -- fx/deep.wgsl
        #import "./near.wgsl"::a
        #import "../top.wgsl"::b
        #import "embedded://my_game/fx/near.wgsl"::a as c
        #import "file://top.wgsl"::b as d
        fn sum() -> u32 { return a + b + c * 100u + d * 100u + ".\..\fx\near.wgsl"::a * 10000u; }
        -- fx/near.wgsl
        const a = 1u;
        -- near.wgsl
        const a = 5u;
        -- top.wgsl
        const b = 10u;"#,
    )
    .computes("", &[11_111]);
    tree("#import \"./gone.wgsl\"::a\nconst b = a; MAIN {}").refuses(&[
        "main.wgsl:1:",
        "./gone.wgsl",
        "this file's folder",
    ]);
}

#[test]
fn a_wildcard_brings_every_name_that_nothing_nearer_hides() {
    let tree = tree(
        "#import lib::*
        #import other::named
        OUT; const own = 1u;
        MAIN { out[0] = own + named + deeper + saturate(7u); }
        -- lib.wgsl
        #import base::*
        const own = 2u; const named = 20u;
        fn saturate(x: u32) -> u32 { return x * 1000u; }
        -- base.wgsl
        const deeper = 100u;
        -- other.wgsl
        const named = 10u; const deeper = 200u;",
    );
    tree.computes("", &[7111]);
    tree.edit("main.wgsl", "other::named", "other::{named, *}");
    tree.refuses(&["`deeper` is ambiguous"]);
    // Unlike an included file, such a module does not see its importer.
    tree.edit("main.wgsl", ", *}", "}");
    tree.write("base.wgsl", "const deeper = named_in_main;");
    tree.edit("main.wgsl", "const own", "const named_in_main = 0u; const own");
    tree.refuses(&["base.wgsl:1:", "`named_in_main`"]);
}

#[test]
fn an_included_file_is_as_if_its_text_stood_there() {
    let files = |import: &str| {
        tree(&format!(
            "{import}
            OUT; const scale = 10u;
            MAIN {{ store(); }}
            -- shared/config.wgsl
            const base = 4u; const_assert base == 4u;
            -- shared/write.wgsl
            #import <./config.wgsl>
            #import < write.wgsl >
            fn store() {{ out[0] = base * scale + sibling(); }}
            -- shared/2d-math.wgsl
            fn sibling() -> u32 {{ return 2u; }}"
        ))
    };
    let tree = files("#import <./shared/write.wgsl> // a comment\n#import <shared/2d-math.wgsl>");
    tree.computes("", &[42]);
    tree.edit("shared/config.wgsl", "== 4u", "== 5u");
    tree.refuses(&["config.wgsl:1:"]);
    files("#import <./shared/gone.wgsl>")
        .refuses(&["main.wgsl:1:9", "no module `<./shared/gone.wgsl>`"]);
    files("#import <./shared/write.wgsl").refuses(&["main.wgsl:1:9", "`>`"]);
}

#[test]
fn a_manifest_can_make_every_bare_import_an_include() {
    let tree = || {
        tree(
            "#import config
            #import fx::tile
            #import fx::other::one
            OUT; MAIN { out[0] = config + tile() + one; }
            -- config.wgsl
            const config = 100u;
            -- fx/tile.wgsl
            fn tile() -> u32 { return config / 10u + out[1]; }
            -- fx/other.wgsl
            const one = 1u;",
        )
    };
    tree().with_settings("bare_imports = 'include'").computes("", &[111]);
    assert!(tree().build().compile().is_err());
}

const HOOK: &str = "\n-- lib.wgsl\nvirtual fn hook(x: u32) -> u32 { return x; }
    -- one.wgsl\noverride fn lib::hook(x: u32) -> u32 { return lib::hook(x) * 10u + 1u; }\nconst k = 0u;
    -- two.wgsl\noverride fn lib::hook(x: u32) -> u32 { return lib::hook(x) * 10u + 2u; }\nconst k = 0u;";

#[test]
fn a_live_import_brings_its_replacements() {
    let main = "OUT; MAIN { out[0] = lib::hook(9u); }";
    for imports in [
        "#import one::k",
        "#import one::{k as unused}",
        "#import bundle",
        "#import bundle::spare",
        "#import one::*",
    ] {
        tree(&format!("{imports}\n{main}\n-- bundle.wgsl\n#import inner\nconst spare = 0;\n-- inner.wgsl\n#import one\n#import bundle{HOOK}"))
            .computes("", &[91]);
    }
    tree(&format!(
        "import package::one::k;\nOUT; MAIN {{ out[0] = package::lib::hook(9u); }}{HOOK}"
    ))
    .computes("", &[91]);
    tree(&format!("#if A\n#import one::k\n#endif\n{main}{HOOK}\n-- features\nA = {{}}"))
        .computes("", &[9])
        .computes("A", &[91]);
}

#[test]
fn folding_changes_neither_the_replacements_nor_their_order() {
    tree(&format!(
        "OUT; MAIN {{ if #{{A}} {{ out[1] = one::k; }} out[2] = two::k; out[0] = lib::hook(9u); }}{HOOK}
        -- features
        A = {{ dynamic = true }}"
    ))
    .computes("", &[912])
    .computes("A", &[912]);
}

#[test]
fn a_named_value_may_start_with_a_digit() {
    let tree = tree(
        "OUT; MAIN {
        #if SPACE == 3D && TILE != 8x8
            out[0] = 1u;
        #elif 16 == TILE && SPACE_2D
            out[0] = 2u;
        #endif
        }
        -- features
        SPACE = { values = ['2D', '3D'] }
        TILE = { values = ['8x8', '16'] }
        [[shaders.main.rules]]
        require = 'SPACE == 2D || TILE == 16'
        reason = 'r'",
    );
    tree.computes("", &[0]).computes("SPACE=3D,TILE=16", &[1]).computes("TILE=16", &[2]);
    assert!(tree.compile().rust().contains("N8x8"));
    tree.edit("main.wgsl", "3D", "4D");
    tree.refuses(&["`4D` is not a value", "2D, 3D"]);
}

#[test]
fn the_entry_points_of_an_included_file_are_the_shaders() {
    let files = "\n-- a.wgsl\n#import <./b.wgsl>\n-- b.wgsl\nOUT; MAIN { out[0] = 3u; }";
    tree(&format!("#import <./a.wgsl>{files}")).computes("", &[3]);
    tree(&format!("#import a::*{files}")).refuses(&["no entry point"]);
}
