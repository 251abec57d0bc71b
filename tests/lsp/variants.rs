//! Greyed code, and the picking of one variant.

use crate::session::{Session, assert_has, manifest, session};
use serde_json::{Value, json};

const TREE: &str = "[[shaders.main.rules]]\nrequire = '!(A && B)'\nreason = 'they clash'
    -- fx.wgsl
    fn on_a() {}
    fn idle() { on_a(); }
    fn on_b() {}
    -- main.wgsl
    #import fx
    MAIN {
    #ifdef A
    fx::on_a();
    #ifdef B
    _ = 12;
    #endif
    #else
    _ = 0;
    #endif
    if #{B} { fx::on_b(); }
    }";

fn execute(s: &mut Session, command: &str, mut argument: Value) -> Value {
    argument["uri"] = s.uri("main.wgsl").into();
    s.request("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }))
}

fn until_grey(s: &mut Session, file: &str, words: &str) -> Vec<String> {
    s.until(file, |published| published["diagnostics"].to_string().contains(words));
    s.marked(file, 4)
}

#[test]
fn what_no_variant_uses_is_greyed() {
    let mut s = session(&(manifest("main.wgsl") + TREE));
    assert_eq!(s.show("main.wgsl")[0]["tags"], json!([1]));
    assert_eq!(s.marked("main.wgsl", 4), ["_ = 12;"]);
    s.show("fx.wgsl");
    assert_eq!(s.marked("fx.wgsl", 4), ["fn idle() { on_a(); }"]);
    assert_has(
        &s.at("hover", "fx.wgsl", "$idle")["contents"]["value"],
        &["No variant uses this line"],
    );
    assert_has(
        &s.at("hover", "fx.wgsl", "$on_b")["contents"]["value"],
        &["Live when `B`: 1 of 3 variants"],
    );

    // An error must not grey all that the broken code would have reached.
    s.replace("main.wgsl", "fx::on_a();", "fx::on_a(;");
    assert_eq!(s.marked("main.wgsl", 4), ["_ = 12;"]);
    s.replace("fx.wgsl", "fn on_b", " fn on_b");
    assert_eq!(s.marked("fx.wgsl", 4), [""; 0]);
}

#[test]
fn one_variant_is_picked_greyed_and_opened() {
    let mut s = session(&(manifest("main.wgsl") + TREE));
    s.show("main.wgsl");
    s.show("fx.wgsl");
    let listed = execute(&mut s, "drift.listShaders", json!({}));
    assert_eq!(
        listed["result"][0]["features"][1],
        json!({ "name": "B", "values": ["false", "true"] })
    );

    let at = s.place("main.wgsl", "$fx::on_a");
    let range = json!({ "start": at["position"], "end": at["position"] });
    let actions = s.ask("textDocument/codeAction", json!({ "textDocument": at["textDocument"], "range": range, "context": { "diagnostics": [] } }));
    s.ask("workspace/executeCommand", actions[0]["command"].clone());
    let grey = until_grey(&mut s, "main.wgsl", "`A` of `main` leaves").join("|");
    assert_eq!(grey, "_ = 12;\n#endif\n#else\n_ = 0;\n#endif\nif #{B} { fx::on_b(); }");
    assert_eq!(until_grey(&mut s, "fx.wgsl", "leaves"), ["fn idle() { on_a(); }\nfn on_b() {}"]);

    let mut expand = std::process::Command::new(env!("CARGO_BIN_EXE_drift"));
    let expanded = expand
        .args(["expand", ".", "main", "--set", "A=true", "--no-cache"])
        .current_dir(&s.root)
        .output()
        .unwrap();
    assert_eq!(
        execute(&mut s, "drift.showVariant", json!({}))["result"],
        String::from_utf8(expanded.stdout).unwrap()
    );
    s.replace("fx.wgsl", "on_a() {}", "on_a() { _ = 77; }");
    assert_has(&execute(&mut s, "drift.showVariant", json!({}))["result"], &["_ = 77;"]);
    let shown =
        s.others.iter().rfind(|message| message["method"] == "window/showDocument").unwrap();
    let file = shown["params"]["uri"].as_str().unwrap().trim_start_matches("file://");
    assert!(std::fs::read_to_string(file).unwrap().contains("_ = 77;"));

    for (key, cause) in [("A,B", "they clash"), ("C", "`C`")] {
        assert_has(
            &execute(&mut s, "drift.pickVariant", json!({ "shader": "main", "key": key }))["error"]
                ["message"],
            &[cause],
        );
    }
    execute(&mut s, "drift.clearVariant", json!({}));
    assert_eq!(until_grey(&mut s, "main.wgsl", "no variant uses"), ["_ = 12;"]);
}

#[test]
fn wesl_greys_imports_members_and_parameters() {
    let mut s = session(&(manifest("main.wesl") + "[defines]\nOLD = false
        -- main.wesl\n@if(OLD) import package::gone::x;\nstruct S { a: f32, @if(OLD) b: f32, c: f32 }
        fn f(@if(OLD) unused: u32, s: S) {}\nMAIN { f(S()); }"));
    s.show("main.wesl");
    assert_eq!(s.marked("main.wesl", 4), ["import package::gone::x;", "b: f32,", "unused: u32,"]);
}
