//! `drift adopt`, on trees with no manifest.

use crate::tree::{Tree, assert_says, drift, tree};

/// Adopts `files`, checks the result, and returns it with the summary.
fn adopted(files: &str) -> (Tree, String) {
    let tree = tree(files);
    std::fs::remove_file(tree.path("drift.toml")).unwrap();
    let ran = drift(tree.dir(), &["adopt", "."]);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert_says(&ran.stderr, &["learning rules"]);
    tree.compile();
    (tree, ran.stdout)
}

#[test]
fn the_rules_forbid_just_the_keys_that_fail() {
    let (tree, summary) = adopted(
        "struct In { at: u32,
        #ifdef UVS
        uv: u32,
        #endif
        }
        OUT; MAIN { let given = In();
        #if MAP || DECAL && !FLAT
        out[0] = given.uv;
        #endif
        #if MAP && FOG
        out[1] = 1.5;
        #endif
        }",
    );
    let manifest = tree.read("drift.toml");
    assert_says(&manifest, &["main.wgsl:8: ", "main.wgsl:11: ", "looks like a bug"]);
    assert_eq!(manifest.matches("looks like a bug").count(), 1, "{manifest}");
    assert_says(&summary, &["1 of 1 roots", "look like bugs", "main.wgsl:11"]);
    let set = &tree.table().shaders[0].features;
    assert_eq!(set.rules.len(), 2);
    for key in 0..32 {
        let [uvs, map, decal, flat, fog] = ["UVS", "MAP", "DECAL", "FLAT", "FOG"]
            .map(|name| set.feature(name).unwrap().get(key) == 1);
        let fails = (map || decal && !flat) && !uvs || map && fog;
        assert_eq!(set.check(key).is_err(), fails, "{}\n{manifest}", set.describe(key));
    }
}

#[test]
fn packages_choices_and_numbers_are_guessed() {
    let flags = String::from_iter((0..14).map(|n| format!("@if(F{n}) {{ out[1] += 1u; }}\n")));
    let (tree, _) = adopted(&format!(
        "-- crates/app/src/draw/lit.wesl
        import package::util::one;
        import base::tone::map;
        @if(F0) import base::tone;
        @group(constants::GROUP) @binding(0) var<uniform> rows: array<vec4u, constants::ROWS>;
        OUT; MAIN {{ out[0] = map(one()) + rows[0].x; @if(F0) out[2] = tone::map(1u); {flags} }}
        -- crates/app/src/util.wesl
        fn one() -> u32 {{ return 1u; }}
        @if(UNREAD) fn other() {{}}
        -- crates/base/src/tone.wesl
        fn map(x: u32) -> u32 {{ @if(TONE_SOFT) return x; @elif(TONE_HARD) return 2u; @else return 3u; }}"
    ));
    let manifest = tree.read("drift.toml");
    assert_says(
        &manifest,
        &[
            "app = \"crates/app/src\"",
            "base = \"crates/base/src\"",
            "variants = \"on-demand\"",
            "TONE = { values = [\"NONE\", \"SOFT\", \"HARD\"] } # guess",
            "GROUP = 1 # guess",
            "ROWS = 4 # guess",
        ],
    );
    assert!(!manifest.contains("UNREAD") && !manifest.contains("include"), "{manifest}");
}

#[test]
fn includes_clashes_and_broken_roots_are_dealt_with() {
    let (tree, summary) = adopted(
        "#import config
        OUT; MAIN {
        #if TAPS > 4
        out[0] = WIDTH + noise::grain();
        #endif
        }
        -- shared/config.wgsl
        const WIDTH = 8u;
        -- noise.wgsl
        #define_import_path noise
        fn grain() -> u32 { return 1u; }
        -- old/stub [1].wgsl
        #define_import_path noise
        -- old/main.wgsl
        MAIN { missing(); }",
    );
    assert_says(
        &tree.read("drift.toml"),
        &[
            "include = [\".\", \"shared\"]",
            "bare_imports = \"include\"",
            "\"old/stub [[]1[]].wgsl\", # guess",
            "TAPS = { values = [4, 5] }",
            "# This root cannot be built: old/main.wgsl:1: no definition in scope",
            "# source = \"old/main.wgsl\"",
        ],
    );
    assert_says(&summary, &["1 of 2 roots", "old/main.wgsl"]);
}

#[test]
fn nothing_is_overwritten_or_made_up() {
    let tree = tree("fn helper() {}");
    let (before, refused) = (tree.read("drift.toml"), drift(tree.dir(), &["adopt", "."]));
    assert_eq!((refused.code, tree.read("drift.toml")), (Some(1), before));
    assert_says(&refused.stderr, &["never overwrites"]);
    std::fs::remove_file(tree.path("drift.toml")).unwrap();
    assert_says(&drift(tree.dir(), &["adopt", "."]).stderr, &["nothing to adopt"]);
    assert_says(&drift(tree.dir(), &["adopt", "absent"]).stderr, &["not a folder"]);
    assert!(!tree.path("drift.toml").exists());
}

#[test]
fn it_fails_if_no_root_builds_and_keeps_the_manifest_with_the_causes() {
    let tree = tree("OUT; MAIN { out[0] = absent; }");
    std::fs::remove_file(tree.path("drift.toml")).unwrap();
    let ran = drift(tree.dir(), &["adopt", "."]);
    assert_eq!(ran.code, Some(1));
    assert_says(&ran.stderr, &["error: no root can be built", "drift.toml"]);
    assert_says(&ran.stdout, &["0 of 1 roots", "`absent`"]);
    assert_says(&tree.read("drift.toml"), &["# This root cannot be built", "`absent`"]);
}

#[test]
fn a_flag_that_changes_nothing_is_left_out() {
    let (tree, _) = adopted(
        "OUT; MAIN {\n#if USED\nout[0] = 1u;\n#endif\n#if IDLE\nout[1] = 1u;\n#else\nout[1] = 1u;\n#endif\n}",
    );
    let manifest = tree.read("drift.toml");
    assert!(manifest.contains("USED = {}") && !manifest.contains("IDLE"), "{manifest}");
}

#[test]
fn init_points_to_it_in_a_crate_that_has_shaders() {
    let tree = tree(
        "-- Cargo.toml\n[package]\nname = 'game'\nedition = '2024'\n[workspace]\n-- src/lib.rs\n-- assets/lit.wgsl\nMAIN { }",
    );
    std::fs::remove_file(tree.path("drift.toml")).unwrap();
    assert_says(&drift(tree.dir(), &["init", ".", "--no-cache"]).stdout, &["drift adopt"]);
}

#[test]
fn a_root_is_not_given_up_for_a_first_guess() {
    for (body, has) in [
        ("if #{FLAG} { out[0] = 1u; }", "FLAG = {}"),
        ("var a: array<u32, #{N}>; out[0] = a[3] + vec2(1u)[#{AT}];", "AT = 1"),
        ("\n#ifdef BIAS\nlet b = #{BIAS};\n#endif\nout[0] = u32(b);", "BIAS = 4"),
        (
            "\n#if M == FAST\nout[0] = 1u;\n#endif\n#ifdef M_FAST\nout[1] = 1u;\n#endif\n",
            "\"FAST\"",
        ),
        ("\n#if N > 8\n#endif\n#ifdef N\nout[0] = 1u;\n#endif\n", "[shaders.main]"),
        ("\n#if FOG\nout[0] = 1u;\n#endif\n#if fog\nout[1] = 1u;\n#endif\n", "fog is off"),
        ("\n#if H == 0x10\nout[0] = 1u;\n#endif\n", "[15, 16]"),
        ("}\n#if N == 3\nfn u() {}\n#endif\nfn unused() { _ = #{N};", "N = { values"),
    ] {
        let (tree, summary) = adopted(&format!("OUT; MAIN {{ {body} }}"));
        assert_says(&summary, &["1 of 1 roots"]);
        assert_says(&tree.read("drift.toml"), &[has]);
    }
}

#[test]
fn a_define_is_shared_only_where_it_disturbs_no_other_shader() {
    for (name, other) in [
        ("N", "#ifndef N\n#define N 7\n#endif\nconst_assert #{N} == 7;\nOUT; MAIN { }"),
        ("MODE_FAST", "OUT; MAIN {\n#if MODE == FAST\nout[0] = 1u;\n#endif\n}"),
    ] {
        let user = format!("OUT; MAIN {{ out[0] = u32(#{{{name}}}); }}");
        let (_, summary) = adopted(&format!("{user}\n-- b.wgsl\n{user}\n-- c.wgsl\n{other}"));
        assert_says(&summary, &["3 of 3 roots"]);
    }
}
