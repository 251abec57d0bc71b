//! Defines that a build script gives.

use crate::tree::{drift, tree, wesl};

#[test]
fn a_define_from_rust_reaches_the_command_through_the_records_file() {
    let directives =
        tree("OUT; MAIN { out[0] = u32(#{SCALE} * #{COUNT} + #{LESS}) + u32(#{ON}); }");
    let imports = wesl(
        "import constants::{SCALE, COUNT, LESS, ON};\nOUT; MAIN { out[0] = u32(SCALE * COUNT + LESS) + u32(ON); }",
    );
    for tree in [directives, imports] {
        let tree = tree
            .with_settings("records.file = 'records.wgsl'")
            .with_key("rules = [{ require = 'COUNT > 2', reason = '' }]");
        let build = |count: usize| {
            tree.build()
                .define("SCALE", 2.5f32)
                .define("COUNT", count)
                .define("LESS", -3)
                .define("ON", true)
        };
        let bytes = |count| {
            build(count).cache_dir(tree.path(".cache")).compile().unwrap().table_bytes().to_vec()
        };
        assert_ne!(bytes(4), bytes(8));
        assert_eq!(drift(tree.dir(), &["check", "."]).code, Some(1));
        build(8).write_records().unwrap();
        assert_eq!(drift(tree.dir(), &["check", "."]).code, Some(0));
        assert_eq!(tree.compile().table_bytes(), bytes(8));
        tree.write(
            "records.wgsl",
            format!("\u{feff}{}", tree.read("records.wgsl").replace('\n', "\r\n")),
        );
        tree.computes("", &[18]);
    }
}

#[test]
fn a_librarys_users_get_its_defines() {
    let tree = tree(
        "#import lib::tile
        OUT; MAIN { out[0] = tile() + #{TILE}; }
        -- fx/drift.toml
        records = { file = 'records.wgsl', module = 'fx::records' }
        -- fx/lib.wgsl
        fn tile() -> u32 { return #{TILE}; }",
    );
    tree.build().manifest(tree.path("fx")).define("TILE", 16u32).write_records().unwrap();
    tree.with_settings("libraries.fx.path = 'fx'").computes("", &[32]);
}

#[test]
fn a_define_that_cannot_be_is_refused() {
    let tree = tree(
        "#import records::N\nOUT; MAIN { out[0] = N; }\n-- records.wgsl\nconst N = 1u;\n-- features\nFLAG = {}",
    );
    let tree = tree.with_settings("defines.TWICE = 1");
    for (build, cause) in [
        (tree.build().define("A 1\nfn", 1), "cannot name a define"),
        (tree.build().define("A", f32::NAN), "only finite numbers"),
        (tree.build().define("A", f64::NEG_INFINITY), "only finite numbers"),
        (tree.build().define("TWICE", 1), "`Build::define` gives `TWICE` too"),
        (tree.build().define("FLAG", true), "both the feature `FLAG` and a define"),
    ] {
        let error = build.compile().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    tree.build().define("A", 1e-7).define("B", u64::MAX).define("C", 1e30f32).compile().unwrap();
}
