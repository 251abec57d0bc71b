//! The `drift` command: its streams, its exit codes, and what it writes.

use crate::tree::{Tree, assert_says, command, drift, tree};
use serde_json::{Value, json};

fn project() -> Tree {
    tree(
        "OUT; fn only_first() -> u32 { return u32(#{FAST}); }
        @compute @workgroup_size(1) fn first() { out[0] = only_first() + u32(#{TINT}); }
        @compute @workgroup_size(1) fn second() {
        #if TAPS > 4
            out[0] = 1u;
        #endif
        }
        -- features
        TAPS = { values = [2, 4, 8] }
        FAST = { dynamic = true }
        TINT = { mode = 'override' }",
    )
}

fn listing(tree: &Tree) -> Vec<String> {
    let entries = std::fs::read_dir(tree.dir()).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn stats_counts_variants_texts_and_stand_ins() {
    let tree = project();
    let ran = drift(tree.dir(), &["stats", ".", "--json"]);
    let counts = json!({ "variants": 6, "texts": 4, "stand_ins": 3 });
    let expected =
        json!({ "shaders": { "main": counts }, "table_bytes": tree.compile().table_bytes().len() });
    assert_eq!(
        (serde_json::from_str::<Value>(&ran.stdout).unwrap(), ran.stderr.as_str()),
        (expected, "")
    );

    let page = drift(tree.dir(), &["stats", "."]).stdout;
    let row = |name: &str| {
        page.lines()
            .map(|line| Vec::from_iter(line.split_whitespace()))
            .find(|row| row.first() == Some(&name))
            .unwrap()
    };
    assert_eq!(row("TAPS")[..3], ["TAPS", "variant", "+2"]);
    assert_eq!(
        row("max_storage_buffers_per_shader_stage")[1..6],
        ["1", "8", "(12%)", "0", "(over)"]
    );
}

#[test]
fn expand_prints_one_text_and_nothing_else() {
    let tree = project();
    let ran = drift(tree.dir(), &["expand", ".", "main", "--set", "TAPS=8", "--entry", "second"]);
    assert!(
        ran.stdout.ends_with("@compute @workgroup_size(1)\nfn second() {\n    out[0] = 1u;\n}\n"),
        "{}",
        ran.stdout
    );
    assert!(!ran.stdout.contains("first") && ran.stderr.is_empty());
    assert_says(
        &drift(tree.dir(), &["expand", ".", "main", "--set", "TINT=true"]).stderr,
        &["`TINT` is an override"],
    );
    assert_says(
        &drift(tree.dir(), &["expand", ".", "main", "--stand-in"]).stdout,
        &["@group(1) @binding(0)"],
    );
}

#[test]
fn bad_input_exits_1_and_bad_usage_exits_2() {
    let tree = project();
    for (arguments, code, words) in [
        ("expand . mian", 1, "did you mean `main`"),
        ("expand . main --set TAPZ=2", 1, "did you mean `TAPS`"),
        ("expand . main --set TAPS=3", 1, "2, 4, 8"),
        ("expand . main --entry third", 1, "first, second"),
        ("check nowhere", 1, "drift.toml"),
        ("build . --out main.wgsl", 1, "cannot write"),
        ("init new --path nowhere", 1, "not a checkout"),
        ("expand . main --set TAPS", 2, "NAME=VALUE"),
        ("build .", 2, "--out"),
        ("check . --frobnicate", 2, "--frobnicate"),
    ] {
        let ran = drift(tree.dir(), &Vec::from_iter(arguments.split(' ')));
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(code), ""), "{arguments}");
        assert_says(&ran.stderr, &[words]);
    }
    assert_eq!(listing(&tree), ["drift.toml", "main.wgsl"]);
}

#[test]
fn build_writes_all_or_nothing_and_only_where_it_is_asked() {
    let (tree, out) = (project(), crate::tree::tree(""));
    let build =
        || drift(tree.dir(), &["build", ".", "--out", out.path("a/b").to_str().unwrap()]).code;
    assert_eq!(build(), Some(0));
    let written = || std::fs::read(out.path("a/b/shaders.drift")).unwrap();
    let good = tree.compile();
    assert_eq!(
        (&written()[..], out.read("a/b/shaders.rs").as_str()),
        (good.table_bytes(), good.rust())
    );

    tree.edit("main.wgsl", "1u", "1.5");
    assert_eq!(build(), Some(1));
    tree.edit("main.wgsl", "1.5", "2u");
    std::fs::remove_file(out.path("a/b/shaders.rs")).unwrap();
    std::fs::create_dir(out.path("a/b/shaders.rs")).unwrap();
    assert_eq!(build(), Some(1));
    assert_eq!(written(), good.table_bytes());
    assert_eq!(std::fs::read_dir(out.path("a/b")).unwrap().count(), 2);
    assert_eq!(listing(&tree), ["drift.toml", "main.wgsl"]);
}

#[test]
fn no_cache_neither_reads_nor_writes_one() {
    let (tree, cache) = (project(), tempfile::tempdir().unwrap());
    let files_after = |arguments: &[&str]| {
        assert!(
            command(tree.dir())
                .env("DRIFT_CACHE_DIR", cache.path())
                .args(arguments)
                .output()
                .unwrap()
                .status
                .success()
        );
        std::fs::read_dir(cache.path()).unwrap().count()
    };
    assert_eq!([files_after(&["check", ".", "--no-cache"]), files_after(&["check", "."])], [0, 1]);
}

#[test]
fn editors_get_one_json_object_a_line() {
    let tree = tree("MAIN { let é = nope; }\nfn f() { _ = other; }");
    let ran = drift(tree.dir(), &["check", ".", "--message-format", "json"]);
    let lines =
        Vec::from_iter(ran.stderr.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!((ran.code, lines.len()), (Some(1), 2));
    let place = ["level", "file", "line", "column"].map(|key| lines[0][key].clone());
    assert_eq!(place, [json!("error"), json!("main.wgsl"), json!(1), json!(49)]);
    assert_eq!(lines[1]["spans"][0]["end_column"], 19);
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(
            &drift(project().dir(), &["completions", shell]).stdout,
            &["expand", "no-cache"],
        );
    }
}
