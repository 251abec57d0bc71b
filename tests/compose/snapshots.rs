//! Snapshots stay small, and move exactly when a variant does.

use crate::programs::Program;
use crate::tree::{Tree, tree};
use drift_shaders::snapshot::render;
use std::collections::{BTreeMap, BTreeSet};

fn pages(tree: &Tree) -> BTreeMap<String, String> {
    render(&tree.compile(), &[]).unwrap()
}

/// The lines that are new after an edit.
fn news(tree: &Tree, path: &str, from: &str, to: &str) -> Vec<String> {
    let before = String::from_iter(pages(tree).into_values());
    tree.edit(path, from, to);
    let (before, after) =
        (BTreeSet::from_iter(before.lines()), String::from_iter(pages(tree).into_values()));
    let added = after.lines().filter(|line| !before.contains(line));
    added.map(|line| line.split("  [").next().unwrap().trim().to_owned()).collect()
}

fn many_variants() -> Tree {
    let flags = Vec::from_iter((0..10).map(|at| format!("F{at}")));
    let steps: String =
        flags.iter().map(|flag| format!("#if {flag}\nsum += step_{flag};\n#endif\n")).collect();
    let constants: String = flags.iter().map(|flag| format!("const step_{flag} = 1u;\n")).collect();
    tree(&format!(
        "OUT; MAIN {{\n#if F0\nout[0] = lib::total();\n#endif\n}}
        -- lib.wgsl
        {constants}fn total() -> u32 {{ // adds up\nvar sum = 100u;\n{steps}return sum;\n}}
        fn unrelated() {{}}
        -- features\n{}",
        flags.join(" = {}\n") + " = {}"
    ))
}

#[test]
fn a_thousand_variants_fit_on_a_page() {
    let pages = pages(&many_variants());
    assert_eq!(Vec::from_iter(pages.keys()), ["module-lib", "module-main", "shader-main"]);
    assert_eq!(pages["module-lib"].matches("var sum = 100u;").count(), 1);
    assert!(pages["module-lib"].lines().count() < 80, "{}", pages["module-lib"]);
}

#[test]
fn an_edit_moves_its_line_and_the_headings_that_say_which_variants_have_it() {
    let tree = many_variants();
    assert_eq!(news(&tree, "lib.wgsl", "100u", "200u"), ["// main: F0", "var sum = 200u;"]);
    assert_eq!(
        news(&tree, "lib.wgsl", "+= step_F7", "*= step_F7"),
        ["// main: F0", "#if F7", "sum *= lib__step_F7;"]
    );
    assert_eq!(
        news(&tree, "lib.wgsl", "#if F3", "#if F3 && !F4"),
        ["// main: F0 && F3 && !F4", "// main: F0", "#if F3 && !F4"]
    );
    let before = pages(&tree);
    tree.edit("lib.wgsl", "// adds up", "\n\n/* sums */");
    tree.edit("lib.wgsl", "const step_F0", "fn another() {}\nconst step_F0");
    assert_eq!(pages(&tree), before);
}

#[test]
fn the_snapshots_change_exactly_when_the_table_does() {
    for seed in 0..6 {
        let tree = Program::new(seed, Default::default()).in_modules();
        let texts = |tree: &Tree| {
            let table = tree.table();
            Vec::from_iter(
                table.shaders[0]
                    .variants
                    .iter()
                    .map(|(_, variant)| table.wgsl(&table.shaders[0], variant.text)),
            )
        };
        for (from, to) in [
            ("31u", "33u"),
            ("#if A\n", "#if !A\n"),
            ("&& B", "|| B"),
            ("#{C}", "#{A}"),
            (" ^ ", " & "),
        ] {
            for path in ["base.wgsl", "fx/one.wgsl", "main.wgsl"]
                .into_iter()
                .filter(|path| tree.read(path).contains(from))
            {
                let before = (texts(&tree), pages(&tree));
                tree.edit(path, from, to);
                assert_eq!(
                    texts(&tree) == before.0,
                    pages(&tree) == before.1,
                    "seed {seed}: {from} in {path}"
                );
            }
        }
    }
}

#[test]
fn layouts_and_pinned_variants_have_pages() {
    let tree = tree(
        "struct S { a: u32, b: vec2f }\n@group(0) @binding(1) var<uniform> s: S;\nMAIN { _ = s.a + u32(#{A}); }\n-- features\nA = {}",
    );
    assert!(news(&tree, "main.wgsl", "vec2f", "vec4f").contains(&"16 b: vec4<f32>".into()));
    let fact = news(&tree, "drift.toml", "source", "bindings.s.dynamic_offset = true\nsource");
    assert_eq!(fact, ["Buffer { kind: Uniform, dynamic_offset: true, min_size: 32 }"]);
    assert_eq!(
        render(&tree.compile(), &[("main", "A")]).unwrap()["pinned-main-a"],
        tree.expand("A").unwrap()
    );
    assert!(
        render(&tree.compile(), &[("main", "B")])
            .unwrap_err()
            .to_string()
            .contains("no feature `B`")
    );
}
