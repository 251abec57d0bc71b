//! No state of a text, however broken, ends the server or fails a request.

use crate::editor::position;
use crate::session::{MAIN, Session, manifest, session};
use serde_json::json;

const WESL: &str = "import package::fx::{grain as g, Lamp};\r\n/* 🦀 */ @if(A && !B) const é = array<f32, 2>(1., 2e-1);\r
struct S { @if(A) a: Lamp, b: vec2f }\r
@compute @workgroup_size(1) fn main() {\r
  var s: S; for (var i = 0u; i < 2; i++) { s.b.x += g(f32(i)); }\r
  @if(B) { let p = &s.b; } @else if constants::A { _ = (s).b[0]; }\r
}\r\n";

const DIRECTIVES: &str = "#import fx::{grain,\n  Lamp}\n#import \"fx.wgsl\"::grain as g\n#define N 2\n#if A && N > 1
fn f(l: Lamp) -> f32 {\n#else ifdef B\nfn f() -> f32 {\n#else\nfn f() -> f32 { // 🦀\n#endif
  switch #{N}u { case 1u, default: { return g(fx::grain(1.)); } }\n}\n@compute @workgroup_size(#N) fn main() {}\n";

const MANIFEST: &str =
    "[shaders.main]\nsource = \"main.wesl\" # é\nfeatures = { A = {}, B.values = [1, 2] }
[[shaders.main.rules]]\nrequire = 'A || B == 1'\nreason = \"\"\"🦀\"\"\"\n";

const FX: &str = "-- fx.wgsl\nstruct Lamp { power: f32 }\nfn grain(x: f32) -> f32 { return x; }\n";

/// Asks everything at one place. Only a rename may be refused.
fn ask_all(s: &mut Session, file: &str, offset: usize) {
    let (at, context) = (
        position(&s.text(file), offset),
        json!({ "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false, "diagnostics": [] }),
    );
    let params = json!({ "textDocument": { "uri": s.uri(file) }, "position": at, "range": { "start": at, "end": at }, "context": context, "newName": "fresh" });
    for method in [
        "hover",
        "completion",
        "signatureHelp",
        "definition",
        "references",
        "documentSymbol",
        "codeAction",
    ] {
        s.ask(&format!("textDocument/{method}"), params.clone());
    }
    let response = s.request("textDocument/rename", params);
    assert!(response["error"].is_null() || response["error"]["code"] == -32803, "{response}");
}

fn assert_checks(s: &mut Session, file: &str) {
    assert!(!json!(s.diagnostics(file)).to_string().contains("please report"), "{}", s.text(file));
}

fn type_out(root: &str, file: &str, text: &str) {
    let mut s = session(&format!("{}{FX}-- {root}\n{MAIN} {{}}", manifest(root)));
    s.set(file, "");
    // No position is between a `\r` and its `\n`.
    for typed in text.split_inclusive(|c| c != '\r') {
        let end = s.text(file).len();
        s.splice(file, end..end, typed);
        ask_all(&mut s, file, end + typed.len());
        assert_checks(&mut s, file);
    }
    assert_eq!(s.marked(file, 1), [""; 0], "{:#?}", s.published);
}

#[test]
fn wesl_is_typed_a_character_at_a_time() {
    type_out("main.wesl", "main.wesl", WESL);
}

#[test]
fn directives_are_typed_a_character_at_a_time() {
    type_out("main.wgsl", "main.wgsl", DIRECTIVES);
}

#[test]
fn a_manifest_is_typed_a_character_at_a_time() {
    type_out("main.wesl", "drift.toml", MANIFEST);
}

#[test]
fn pieces_are_cut_and_pasted_at_random() {
    let mut rng = fastrand::Rng::with_seed(5);
    let rounds = std::env::var("ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    for (file, whole) in [("main.wesl", WESL.replace('\r', "")), ("main.wgsl", DIRECTIVES.into())] {
        let mut s = session(&format!("{}{FX}-- {file}", manifest(file)));
        for _ in 0..rounds {
            let (mut text, mut last) = (whole.clone(), 0);
            for _ in 0..rng.usize(1..4) {
                let mut stretch = |text: &str| {
                    let start = text.floor_char_boundary(rng.usize(..text.len()));
                    start..text.floor_char_boundary(start + rng.usize(..12))
                };
                let (cut, pasted) = (stretch(&text), stretch(&whole));
                last = cut.start;
                text.replace_range(cut, &whole[pasted]);
            }
            s.set(file, &text);
            assert_checks(&mut s, file);
            ask_all(&mut s, file, last);
            ask_all(&mut s, file, text.floor_char_boundary(rng.usize(..text.len())));
        }
    }
}

#[test]
fn floods_of_nesting_are_answered() {
    let mut s = session(&(manifest("main.wgsl") + "-- main.wgsl"));
    for piece in
        ["(", "{", "-", "a.", "a[", "array<", "for(", "if x {} else ", "\n#ifdef A\n", "let a = a;"]
    {
        let text = format!("fn f() {{ let a = {}a.", piece.repeat(3_000));
        s.set("main.wgsl", &text);
        assert_checks(&mut s, "main.wgsl");
        ask_all(&mut s, "main.wgsl", text.len());
        ask_all(&mut s, "main.wgsl", "fn f() { let ".len());
    }
}
