//! `drift locate`, and the paths and source maps that a table holds.

use crate::tree::{drift, tree};

#[test]
fn the_command_finds_where_a_place_was_written() {
    let tree = tree(
        "#import lib
        OUT; MAIN { out[0] = lib::value(); }
        -- lib.wgsl
        fn value() -> u32 {
        if #{A} { return /* é */ 77u; }
        return 1u;
        }
        -- features
        A = { dynamic = true }",
    );
    for flags in [&["--set", "A=true"][..], &["--stand-in"]] {
        let run = |args: &[&str]| drift(tree.dir(), &[args, flags].concat());
        let text = run(&["expand", ".", "main"]).stdout;
        let (line, column) = (1..)
            .zip(text.lines())
            .find_map(|(at, line)| Some((at, line.find("77u")? + 2)))
            .unwrap();
        let found = run(&["locate", ".", "main", &format!(":{line}:{column}")]);
        assert_eq!(found.stdout, "lib.wgsl:2:26\nif #{A} { return /* é */ 77u; }\n");
        let past = run(&["locate", ".", "main", "900"]);
        assert!(
            past.code == Some(1) && past.stderr.contains("no code on line 900"),
            "{}",
            past.stderr
        );
        assert_eq!(run(&["locate", ".", "main", "x"]).code, Some(2));
    }
}

#[test]
fn a_text_of_naga_oils_leads_to_its_declarations() {
    let tree = tree(
        "#import lib\nOUT; MAIN { out[0] = lib::value(); }\n-- lib.wgsl\n\nfn value() -> u32 { return 77u; }",
    );
    let tree = tree.with_key("composer = 'naga_oil'").with_settings("source_map = true");
    let table = drift_runtime::Table::from_bytes(tree.compile().table_bytes()).unwrap();
    let variant = table.shader("main").unwrap().variant(Default::default()).unwrap();
    let line = variant.wgsl().lines().position(|line| line.contains("77u")).unwrap() as u32 + 1;
    assert_eq!(variant.source_map().unwrap().locate(line, 1).unwrap().to_string(), "lib.wgsl:2");
    assert!(
        drift(tree.dir(), &["locate", ".", "main", &line.to_string()])
            .stdout
            .starts_with("lib.wgsl:2:")
    );
}

#[test]
fn a_tables_paths_do_not_depend_on_how_its_folder_is_spelt() {
    let tree = tree("#import effect\nOUT; MAIN { out[0] = effect::value() + u32(#{A}); }");
    let package =
        |name| format!("[package]\nname = '{name}'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n");
    tree.write(
        "Cargo.toml",
        package("game") + "[dependencies]\nfx.path = 'crates/fx'\n[workspace]",
    );
    tree.write("crates/fx/Cargo.toml", package("fx"));
    tree.write("crates/fx/drift.toml", "");
    tree.write("crates/fx/effect.wgsl", "fn value() -> u32 { return 77u; }");
    let tables = ["on-demand", "all"].map(|variants| {
        let shader =
            format!("source = 'main.wgsl'\nvariants = '{variants}'\nfeatures.A.dynamic = true");
        tree.write(
            "drift.toml",
            format!("source_map = true\nlibraries.fx = {{}}\n[shaders.main]\n{shader}"),
        );
        [".", "crates/..", tree.dir().to_str().unwrap()].map(|dir| {
            let built = drift(tree.dir(), &["build", dir, "--out", "out", "--no-cache"]);
            assert_eq!(built.code, Some(0), "{}", built.stderr);
            std::fs::read(tree.path("out/shaders.drift")).unwrap()
        })
    });
    for [here, roundabout, absolute] in tables {
        assert!(here == absolute && roundabout == absolute);
    }
}
