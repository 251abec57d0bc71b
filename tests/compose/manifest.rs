//! `drift.toml`: its mistakes, shared features and libraries.

use crate::tree::{Tree, tree};

#[test]
fn a_mistake_is_shown_on_its_line() {
    for (lines, words) in [
        ("sorce = 'x'", ["drift.toml:3:1", "did you mean `source`"]),
        ("features.A = { dinamic = true }", ["drift.toml:3:16", "did you mean `dynamic`"]),
        ("features.A = true", ["drift.toml:3:14", "`{}` for a flag"]),
        ("features.A = { values = [] }", ["drift.toml:3:", "value"]),
        ("features.A = { values = [1, 1] }", ["drift.toml:3:", "twice"]),
        ("features.A = { values = [1, 'X'] }", ["drift.toml:3:", "words"]),
        ("features.A = { optional = true, dynamic = true }", ["drift.toml:3:", "optional"]),
        ("features.'A B' = {}", ["drift.toml:3:", "`A B`"]),
        ("features.A = { values = ['X'] }\nfeatures.A_X = {}", ["drift.toml:4:", "`A_X`"]),
        ("features.A = {}\ndefines.A = 1", ["drift.toml:3:", "a define"]),
        ("defines.A = 'text'", ["drift.toml:3:", "a bool, an integer or a finite float"]),
        (
            "features.LONG = {}\nrules = [{ require = '!LOGN', reason = 'r' }]",
            ["drift.toml:4:24", "`LONG`"],
        ),
        (
            "features.A = { values = ['X'] }\nrules = [{ require = 'A == Y', reason = 'r' }]",
            ["drift.toml:4:", "its values are X"],
        ),
        ("rules = [{ require = 'true' }]", ["drift.toml:3:", "reason"]),
        ("targets = ['webgl']", ["drift.toml:3:", "`webgl2`"]),
        ("shared = ['A']", ["drift.toml:3:", "no shared feature `A`"]),
        ("groups = ['pass']", ["drift.toml:3:", "no group `pass`"]),
        ("bindings.ot = { dynamic_offset = true }", ["drift.toml:3:", "did you mean `out`"]),
        ("bindings.out = { filterable = false }", ["drift.toml:3:", "for float textures"]),
    ] {
        tree(&format!("OUT; MAIN {{ out[0] = 1u; }}\n-- drift.toml\n[shaders.main]\nsource = 'main.wgsl'\n{lines}"))
            .refuses(&words);
    }
}

#[test]
fn undeclared_names_may_count_as_off_but_never_as_values() {
    let tree = tree(
        "OUT; MAIN {\n#ifdef OTHER\nout[0] = 1u;\n#else if COUNT > 2\nout[0] = 2u;\n#else\nout[0] = 3u;\n#endif\n}",
    );
    assert_eq!(tree.errors().len(), 1);
    tree.edit("drift.toml", "[shaders.main]", "undeclared = 'off'\n[shaders.main]");
    tree.computes("", &[3]);
    tree.edit("main.wgsl", "3u", "#{COUNT}u");
    tree.refuses(&["main.wgsl:7:", "`COUNT`"]);
}

const LIBRARY: &str = "
    -- fx/drift.toml
    include = ['wgsl']
    defines.BASE = 100
    features = { WET = {}, DEEP = {} }
    rules = [{ require = '!DEEP || WET', reason = 'depth needs water' }]
    groups.io = { module = 'fx::io' }
    [shaders.pool]
    source = 'wgsl/pool.wgsl'
    shared = ['WET', 'DEEP']
    features.LEVEL = { values = [1, 2, 3] }
    -- fx/wgsl/fx/io.wgsl
    OUT;
    -- fx/wgsl/fx/water.wgsl
    fn amount() -> u32 { return #{BASE}u + u32(#{WET}) + 10u * u32(#{DEEP}); }
    -- fx/wgsl/pool.wgsl
    MAIN { fx::io::out[0] = fx::water::amount() + #{LEVEL}000u; }";

fn with_library(own: &str) -> Tree {
    tree(&format!(
        "MAIN {{ fx::io::out[0] = fx::water::amount(); }}\n{LIBRARY}\n-- drift.toml\n{own}"
    ))
}

#[test]
fn a_library_brings_modules_defines_features_rules_and_groups() {
    let tree = with_library(
        "libraries.fx = { path = 'fx' }
        shaders.main = { source = 'main.wgsl', shared = ['WET', 'DEEP'], groups = ['io'] }",
    );
    tree.computes("", &[100]).computes("WET,DEEP", &[111]);
    assert!(tree.expand("DEEP").unwrap_err().to_string().contains("depth needs water"));
    let table = tree.table();
    assert_eq!((table.shaders.len(), table.groups[0].name.as_str()), (1, "io"));
}

#[test]
fn a_library_shader_can_be_built_with_fewer_features() {
    let tree = with_library(
        "libraries.fx = { path = 'fx' }
        shaders.main = { extends = 'fx::pool', keep = ['WET'], fix = { LEVEL = 3 } }",
    );
    tree.computes("WET", &[3101]);
    assert_eq!(tree.table().shaders[0].variants.keys.len(), 2);
}

#[test]
fn a_library_is_found_by_its_crate_and_nothing_is_written() {
    let tree = with_library("libraries.wet-fx = {}\nshaders.main.source = 'main.wgsl'");
    tree.refuses(&["cannot find the library `wet-fx`"]);
    let package = |name: &str| {
        format!("[package]\nname = '{name}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n")
    };
    tree.write("fx/Cargo.toml", package("wet-fx"));
    tree.write(
        "Cargo.toml",
        package("game") + "[workspace]\n[dependencies]\nwet-fx = { path = 'fx' }",
    );
    tree.computes("", &[100]);
    assert!(!tree.path("Cargo.lock").exists() && !tree.path("target").exists());
}

#[test]
fn libraries_may_not_form_a_cycle() {
    let tree = with_library("libraries.fx = { path = 'fx' }");
    tree.edit("fx/drift.toml", "include", "libraries.up = { path = '..' }\ninclude");
    tree.refuses(&["library cycle"]);
}
