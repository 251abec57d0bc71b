//! Errors and warnings as the user types.

use crate::editor::{Editor, capabilities};
use crate::session::{MAIN, assert_has, manifest, session};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

#[test]
fn an_unsaved_error_has_its_condition_and_goes_with_its_cause() {
    let mut s = session(
        &(manifest("main.wgsl")
            + "-- main.wgsl\n#ifdef A\nconst mask = 1;\n#endif\nMAIN {\n#ifdef B\n_ = 1;\n#endif\n}"),
    );
    s.show("main.wgsl");
    s.replace("main.wgsl", "_ = 1", "_ = mask");
    assert_eq!(s.marked("main.wgsl", 1), ["mask"]);
    let error = s.diagnostics("main.wgsl").remove(0);
    assert_has(
        &error["message"],
        &["`mask`", "when B is on and A is off (1 of 4 variants of `main`)"],
    );
    assert_has(&error["relatedInformation"][0]["message"], &["only when `A`"]);
    s.replace("main.wgsl", "_ = mask", "_ = 2");
    assert_eq!(s.marked("main.wgsl", 1), [""; 0]);
}

#[test]
fn an_edit_shows_in_the_files_that_it_breaks_until_it_is_given_up() {
    let mut s = session(
        &(manifest("main.wesl")
            + "-- main.wesl\nimport package::fx::grain;\nMAIN { grain(); }\n-- fx.wesl\nfn grain() {}"),
    );
    s.set("fx.wesl", "fn grain(seed: u32) {}");
    s.until_errors("main.wesl", 1);
    let uri = s.uri("fx.wesl");
    s.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    s.until_errors("main.wesl", 0);
}

#[test]
fn positions_are_in_utf16_whatever_the_file_starts_and_ends_its_lines_with() {
    let mut s = session(&(manifest("main.wgsl") + "-- main.wgsl\nMAIN {}"));
    s.set("main.wgsl", &format!("\u{feff}/* 🦀 */ const é = one;\r\n{MAIN} {{\r\n  /* 🦀🦀 */ let 𐐀 = two; _ = 𐐀;\r\n}}\r\n"));
    assert_eq!(s.marked("main.wgsl", 1), ["one", "two"]);
    s.replace("main.wgsl", "one", "1");
    s.replace("main.wgsl", "two", "/* 🦀 */\r\n é + three");
    assert_eq!(s.marked("main.wgsl", 1), ["three"]);
    assert_eq!(s.places("definition", "main.wgsl", "$é + three"), ["main.wgsl:1 é"]);
    assert_eq!(s.places("references", "main.wgsl", "_ = 𐐀$"), ["main.wgsl:3 𐐀", "main.wgsl:4 𐐀"]);
}

#[test]
fn an_on_demand_shader_is_checked_and_greyed_too() {
    let flags = String::from_iter((0..30).map(|index| format!("F{index} = {{}}\n")));
    let rule = "[[shaders.main.rules]]\nrequire = '!(F1 && F2)'\nreason = 'no'";
    let mut s = session(&format!(
        "-- drift.toml\n[shaders.main]\nsource = 'main.wesl'\nvariants = 'on-demand'\n[shaders.main.features]\n{flags}{rule}
        -- main.wesl\nMAIN {{\n@if(F1 && F2) _ = 12;\n@if(F7 && F23) _ = gone;\n}}"
    ));
    assert_has(&s.show("main.wesl")[0]["message"], &["`gone`", "when F7 is on and F23 is on"]);
    assert_eq!(s.marked("main.wesl", 4), ["_ = 12;"]);
    s.replace("main.wesl", "gone", "1");
    assert_eq!(s.marked("main.wesl", 1), [""; 0]);
    assert_has(
        &s.at("hover", "main.wesl", "$_ = 1;")["contents"]["value"],
        &["`F7 && F23`", "checked variants of `main`"],
    );
}

#[test]
fn a_slip_that_no_variant_meets_is_no_error() {
    let mut s = session(
        &(manifest("main.wgsl") + "-- main.wgsl\nMAIN {}\n-- new.wgsl\nfn f() { let x = 1 +; }"),
    );
    s.show("new.wgsl");
    assert_eq!((s.marked("new.wgsl", 1), s.marked("new.wgsl", 3)), (vec![], vec![";".into()]));
}

/// Each error and warning of `drift check`: its file, line, level and message.
fn checked(dir: &Path) -> BTreeSet<(String, u64, bool, String)> {
    let mut check = std::process::Command::new(env!("CARGO_BIN_EXE_drift"));
    let output = check
        .args(["check", "--no-cache", "--message-format", "json"])
        .current_dir(dir)
        .output()
        .unwrap();
    let all = serde_json::Deserializer::from_slice(&output.stderr)
        .into_iter::<Value>()
        .map(Result::unwrap);
    BTreeSet::from_iter(all.map(|found| {
        let file = found["file"].as_str().unwrap_or("drift.toml").into();
        (
            file,
            found["line"].as_u64().unwrap_or(1),
            found["level"] == "error",
            found["message"].as_str().unwrap().into(),
        )
    }))
}

#[test]
fn every_case_gets_just_what_drift_check_says() {
    let cases =
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let mut total = 0;
    for dir in cases.map(|case| case.unwrap().path()).filter(|dir| dir.join("drift.toml").is_file())
    {
        let (expected, mut editor) = (checked(&dir), Editor::start(&dir, capabilities()));
        // Files that are not open are published before those that are.
        editor.set("drift.toml", &editor.text("drift.toml"));
        editor.diagnostics("drift.toml");
        let files = editor
            .published
            .iter()
            .map(|(uri, params)| (uri.replace(&editor.uri(""), "").replace("%20", " "), params));
        let found = BTreeSet::from_iter(files.flat_map(|(file, params)| {
            params["diagnostics"].as_array().unwrap().iter().map(move |found| {
                let message = found["message"].as_str().unwrap().lines().next().unwrap().into();
                (
                    file.clone(),
                    found["range"]["start"]["line"].as_u64().unwrap() + 1,
                    found["severity"] == 1,
                    message,
                )
            })
        }));
        assert_eq!(found, expected, "{dir:?}");
        total += found.len();
        editor.finish();
    }
    assert!(total > 20, "{total}");
}
