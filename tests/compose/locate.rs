//! `drift locate`.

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
