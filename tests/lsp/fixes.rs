//! Quick fixes, each of which must cure its error.

use crate::session::{Session, manifest, session};
use serde_json::json;

/// Applies the fix with this title to the first error of `file`, and waits until there is none.
fn cure(s: &mut Session, file: &str, title: &str) {
    let error = s.show(file).into_iter().find(|found| found["severity"] == 1).unwrap();
    let context = json!({ "diagnostics": [error], "only": ["quickfix"] });
    let params = json!({ "textDocument": { "uri": s.uri(file) }, "range": error["range"], "context": context });
    let actions = s.ask("textDocument/codeAction", params);
    let action = actions.as_array().unwrap().iter().find(|action| action["title"] == title);
    s.apply(&action.unwrap_or_else(|| panic!("no `{title}` for {error:#} in {actions:#}"))["edit"]);
    assert_eq!(s.show(file).iter().find(|found| found["severity"] == 1), None, "{}", s.text(file));
}

#[test]
fn the_suggested_name_replaces_just_what_is_misspelt() {
    for (file, wrong, title, right) in [
        ("main.wgsl", "MAIN { let color = 1; _ = colr; }", "color", "_ = color;"),
        (
            "main.wgsl",
            "#import fx::{noise::{grian}}\nMAIN { grian(); }",
            "grain",
            "{noise::{grain}}",
        ),
        (
            "main.wgsl",
            "#import fx::nosie::{grain}\nMAIN { grain(); }",
            "fx::noise::grain",
            "fx::noise::{grain}",
        ),
        ("main.wgsl", "MAIN { _ = #{TASP}u; }", "TAPS", "#{TAPS}u"),
        ("main.wgsl", "MAIN { _ = TAPS; }", "#{TAPS}", "_ = #{TAPS};"),
        (
            "main.wesl",
            "MAIN { package::fx::noise::gain(); }",
            "grain",
            "package::fx::noise::grain()",
        ),
        (
            "main.wesl",
            "import package::fx::fog::grain;\nMAIN { grain(); }",
            "package::fx::noise::grain",
            "fx::noise::grain;",
        ),
        ("main.wesl", "MAIN { @if(TASP) _ = 1; }", "TAPS", "@if(TAPS)"),
    ] {
        let wrong = wrong
            .replace("{ grian(); }", "{ grian(); } // as is")
            .replace("grian}}", "grian as grian}}");
        let right = right.replace("grain}}", "grain as grian}}");
        let modules =
            "[defines]\nTAPS = 4\n-- fx/noise.wgsl\nfn grain() {}\n-- fx/fog.wgsl\nconst X = 1;";
        let mut s = session(&format!("{}{modules}\n-- {file}\n{wrong}", manifest(file)));
        cure(&mut s, file, &format!("Change to `{title}`"));
        assert!(s.text(file).contains(&right), "{}", s.text(file));
    }
    let mut s =
        session("-- drift.toml\n[shaders.main]\nsorce = 'main.wgsl'\n-- main.wgsl\nMAIN {}");
    cure(&mut s, "drift.toml", "Change to `source`");
}

#[test]
fn a_missing_import_joins_the_others() {
    let modules = "-- fx.wgsl\nfn grain() {}\nfn fog() {}";
    let mut s = session(&format!(
        "{}{modules}\n-- main.wesl\nimport package::fx::fog;\n\nMAIN {{ grain(); }}",
        manifest("main.wesl")
    ));
    cure(&mut s, "main.wesl", "Import `package::fx::grain`");
    assert!(
        s.text("main.wesl").starts_with("import package::fx::fog;\nimport package::fx::grain;\n\n")
    );

    let mut s = session(&format!(
        "{}{modules}\n-- main.wgsl\n// A file.\n\n// A stage.\nMAIN {{ grain(); }}",
        manifest("main.wgsl")
    ));
    let text = s.text("main.wgsl").replace('\n', "\r\n");
    s.set("main.wgsl", &text);
    cure(&mut s, "main.wgsl", "Import `fx::grain`");
    assert!(
        s.text("main.wgsl").starts_with("// A file.\r\n\r\n#import fx::grain\r\n// A stage.\r\n")
    );
}

#[test]
fn a_feature_and_a_rule_go_into_a_manifest_of_any_style() {
    for manifest in [
        "# Mine.\n[shaders.main]\nsource = 'main.wesl' # here\n\n[shaders.main.features]\nA = {}\n\n[defines]\nN = 1",
        "# Mine.\n[shaders.main]\nsource = 'main.wesl' # here\nfeatures = { A = {} }\nrules = []",
        "# Mine.\n[shaders]\nmain = { source = 'main.wesl', features.A = {} } # here",
    ] {
        let mut s = session(&format!(
            "-- drift.toml\n{manifest}\n-- main.wesl\n@if(A) const x = 1;\nMAIN {{ @if(FOGGY) _ = 2; }}"
        ));
        cure(&mut s, "main.wesl", "Add the feature `FOGGY` to `main`");
        s.replace("main.wesl", "_ = 2", "_ = x");
        cure(&mut s, "main.wesl", "Add the rule `!FOGGY || A`");
        let text = s.text("drift.toml");
        assert!(text.starts_with("# Mine.\n") && text.contains("# here"), "{text}");
    }
}
