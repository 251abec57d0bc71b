//! Inputs within the stated limits build, and those past one are refused by name.

use crate::tree::{Tree, tree};

fn body(code: &str) -> Tree {
    tree(&format!("OUT; MAIN {{ var x = out[1]; {code} }}"))
}

/// `make` gives an input of some size. It must build at `within`, and be refused at each size
/// `past`.
#[track_caller]
fn limit(within: usize, past: usize, make: impl Fn(usize) -> Tree) {
    make(within).compile();
    for size in [past, past * 8] {
        let errors = make(size).errors();
        assert!(
            errors.iter().all(|error| error.contains("the limit is")),
            "{:.2000}",
            errors.join("\n")
        );
        assert!(errors.len() <= 16 && errors.concat().len() < 100_000);
    }
}

#[test]
fn expressions_and_blocks() {
    limit(180, 200, |n| body(&format!("out[0] = {}x{};", "(".repeat(n), ")".repeat(n))));
    limit(120, 130, |n| body(&format!("{}x++;{}", "{".repeat(n), "}".repeat(n))));
    limit(2000, 2100, |n| body(&format!("out[0] = x{};", " + x".repeat(n))));
    limit(2000, 2100, |n| body(&format!("if x == 0u {{}}{}", " else if bool(x) {}".repeat(n))));
    limit(60, 200, |n| {
        tree(&format!("alias A = {}u32{};\nMAIN {{}}", "array<".repeat(n), ", 1>".repeat(n)))
    });
}

#[test]
fn conditions() {
    limit(250, 260, |n| {
        tree(&format!("{}MAIN {{}}\n{}", "#if true\n".repeat(n), "#endif\n".repeat(n)))
    });
    limit(120, 130, |n| {
        tree(&format!("#if {}true{}\n#endif\nMAIN {{}}", "(".repeat(n), ")".repeat(n)))
    });
    limit(120, 130, |n| tree(&format!("#if {}true\n#endif\nMAIN {{}}", "!".repeat(n))));
    limit(120, 130, |n| {
        tree(&format!("#import {}b{}\nMAIN {{}}", "a::{".repeat(n), "}".repeat(n)))
    });
    tree(&format!("#if true{}\nMAIN {{}}\n#endif", " && true".repeat(20_000))).compile();
}

#[test]
fn chains_of_declarations_and_of_imports() {
    limit(2000, 2100, |n| {
        let functions: String =
            (0..n).map(|at| format!("fn f{at}() {{ f{}(); }}\n", at + 1)).collect();
        tree(&format!("{functions}fn f{n}() {{}}\nMAIN {{ f0(); }}"))
    });
    limit(250, 260, |n| {
        let modules: String =
            (0..n).map(|at| format!("-- m{at}.wgsl\nfn f() {{ m{}::f(); }}\n", at + 1)).collect();
        tree(&format!("MAIN {{ m0::f(); }}\n{modules}-- m{n}.wgsl\nfn f() {{}}"))
    });
}

#[test]
fn diamonds_of_imports_cost_no_more_than_their_modules() {
    let level = |at: usize| {
        let next = at + 1;
        ["a", "b"]
            .map(|side| {
                format!("-- {side}{at}.wgsl\nconst v = max(a{next}::v, b{next}::v) + 1u;\n")
            })
            .concat()
    };
    let modules: String = (0..60).map(level).collect();
    tree(&format!("OUT; MAIN {{ out[0] = a0::v; }}\n{modules}-- a60.wgsl\nconst v = 0u;\n-- b60.wgsl\nconst v = 1u;"))
        .computes("", &[61]);
}

#[test]
fn diamonds_of_structs_cost_no_more_than_their_text() {
    let structs: String =
        (0..24).map(|at| format!("struct S{} {{ a: S{at}, b: S{at} }}\n", at + 1)).collect();
    let table = tree(&format!("struct S0 {{ v: u32 }}\n{structs}@group(0) @binding(0) var<storage> s: S24;\nMAIN {{ _ = &s; }}")).table();
    assert!(format!("{:?}", table.bindings[0].resource).contains(&(4 << 24).to_string()));
}

#[test]
fn a_file_that_is_too_large() {
    let tree = tree("MAIN { lib::f(); }");
    tree.write("lib.wgsl", format!("fn f() {{}}{}", " ".repeat(8 << 20)));
    tree.refuses(&["lib.wgsl", "the limit is 8 MiB"]);
}

fn flags(count: usize, rest: &str) -> Tree {
    let features: String = (0..count).map(|at| format!("F{at} = {{}}\n")).collect();
    tree(&format!("MAIN {{}}\n-- features\n{features}{rest}"))
}

#[test]
fn rules_prune_the_search() {
    let rule =
        |require: String| format!("[[shaders.main.rules]]\nrequire = '{require}'\nreason = 'r'\n");
    let ladder: String = (1..40).map(|at| rule(format!("!F{at} || F{}", at - 1))).collect();
    let pairs = (0..40).flat_map(|a| (0..a).map(move |b| (a, b)));
    let at_most_one: String = pairs.map(|(a, b)| rule(format!("!(F{a} && F{b})"))).collect();
    for rules in [ladder, at_most_one] {
        assert_eq!(flags(40, &rules).table().shaders[0].variants.keys.len(), 41);
    }
    flags(40, &rule("F0 || F39".into()))
        .refuses(&["824633720832 variants", "`max_variants` is 4096"]);
    flags(2, &rule("F0 && !F0".into())).refuses(&["allow no variant"]);
    flags(129, "").refuses(&["too many features", "the limit is 128"]);
}

#[test]
fn modules_that_all_import_each_other_give_one_error() {
    let uses = Vec::from_iter((0..60).map(|at| format!("m{at}::a"))).join(" + ");
    let modules: String =
        (0..60).map(|at| format!("-- m{at}.wgsl\nconst a = 1u; const b = {uses};\n")).collect();
    tree(&format!("OUT; MAIN {{ out[0] = m0::b; }}\n{modules}"))
        .refuses(&["import cycle: `m0` -> `m1` -> `m0`"]);
}

#[test]
fn a_constant_that_doubles_is_refused_before_it_is_written_out() {
    let lines = |n: usize, line: &dyn Fn(usize, usize) -> String| {
        String::from_iter((0..n).map(|at| line(at + 1, at)))
    };
    let doubled = |n| lines(n, &|next, last| format!("const c{next} = array(c{last}, c{last});\n"));
    limit(8, 26, |n| tree(&format!("const c0 = 1u;\n{}MAIN {{}}", doubled(n))));
    limit(8, 26, |n| tree(&format!("MAIN {{ const c0 = 1u;\n{} }}", doubled(n))));
    limit(8, 26, |n| {
        // Any more would be a type that is too large.
        let n = n.min(26);
        let line = |next, last| {
            format!(
                "struct S{next} {{ a: S{last}, b: S{last} }} const c{next} = S{next}(c{last}, c{last});\n"
            )
        };
        tree(&format!("alias S0 = u32; const c0 = 1u;\n{}MAIN {{}}", lines(n, &line)))
    });
    limit(1_000, 2_000_000, |n| {
        tree(&format!(
            "const N = {n}; alias Row = array<u32, N>; const row = Row(); MAIN {{ _ = row[1]; }}"
        ))
    });
    let copies = |n: usize| format!("array({})", "c10, ".repeat(n));
    limit(2, 260, |n| {
        tree(&format!("const c0 = 1u;\n{}MAIN {{ let x = {}; }}", doubled(10), copies(n.min(2000))))
    });
    limit(2, 260, |n| {
        tree(&format!(
            "const c0 = 1u;\n{}var<private> x = {}; MAIN {{}}",
            doubled(10),
            copies(n.min(2000))
        ))
    });
    limit(4, 26, |n| {
        tree(&format!(
            "MAIN {{ lib::f(); }}\n-- lib.wgsl\nconst c0: u32 = 1u;\n{}fn f() {{}}",
            doubled(n)
        ))
        .with_key("composer = 'naga_oil'")
    });
    // These stay small, however often each line names the one before.
    let swapped = lines(40, &|next, last| {
        format!("const c{next} = array(c{last}[1], c{last}[0] + c{last}[1] % 2u);\n")
    });
    tree(&format!("const c0 = array(1u, 2u);\n{swapped}MAIN {{}}")).compile();
    let rows = format!("array({}), ", "7u, ".repeat(200)).repeat(200);
    tree(&format!("const table = array({rows});\nOUT; MAIN {{ out[0] = table[9][9]; }}"))
        .computes("", &[7]);
}
