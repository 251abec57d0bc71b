//! Files that come and go, several manifests, and none.

use crate::editor::uri_of;
use crate::session::{MAIN, assert_has, manifest, session};
use serde_json::json;
use std::fs;

#[test]
fn the_disk_is_followed_for_a_client_that_cannot_watch_it() {
    let mut s = session(
        &(manifest("main.wgsl") + "-- main.wgsl\n#import fx::noise::grain\nMAIN { grain(); }"),
    );
    s.until_errors("main.wgsl", 1);
    fs::create_dir(s.root.join("fx")).unwrap();
    fs::write(s.root.join("fx/noise.wgsl"), "fn grain() {}").unwrap();
    s.until_errors("main.wgsl", 0);
    fs::write(s.root.join("fx/noise.wgsl"), "fn grain() { oops(); }").unwrap();
    s.until_errors("fx/noise.wgsl", 1);
    fs::remove_dir_all(s.root.join("fx")).unwrap();
    s.until_errors("fx/noise.wgsl", 0);
    s.until_errors("main.wgsl", 1);

    // A file that is only in the editor counts too.
    s.set("fx/noise.wgsl", "fn grain() {}");
    s.until_errors("main.wgsl", 0);

    fs::create_dir(s.root.join("next")).unwrap();
    fs::write(s.root.join("next/drift.toml"), "inclde = []").unwrap();
    s.until_errors("next/drift.toml", 1);
    fs::remove_file(s.root.join("next/drift.toml")).unwrap();
    s.until_errors("next/drift.toml", 0);
}

#[test]
fn a_broken_manifest_is_underlined_and_navigation_goes_on() {
    let mut s = session(
        "-- drift.toml\n[shaders.main\nsource = 'main.wgsl'\n-- main.wgsl\nMAIN { fx::f(); gone(); }\n-- fx.wgsl\nfn f() {}",
    );
    s.until_errors("drift.toml", 1);
    assert_eq!(s.places("definition", "main.wgsl", "fx::$f"), ["fx.wgsl:1 f"]);
    s.show("drift.toml");
    s.replace("drift.toml", "main\n", "main]\n");
    s.until_errors("drift.toml", 0);
    s.until_errors("main.wgsl", 1);
    s.replace("drift.toml", "source", "sauce");
    assert_eq!(s.marked("drift.toml", 1), ["sauce"]);
    s.until_errors("main.wgsl", 0);
    s.set("fx.wgsl", "\nfn f() {}");
    assert_eq!(s.places("definition", "main.wgsl", "fx::$f"), ["fx.wgsl:2 f"]);
}

#[test]
fn several_manifests_share_a_library() {
    let user = |name: &str| {
        format!(
            "-- {name}/drift.toml\nlibraries.fx.path = '../fx'\nshaders.{name}.source = 'main.wgsl'\n-- {name}/main.wgsl\nMAIN {{ noise::{name}(); noise::both(); }}\n"
        )
    };
    let mut s = session(
        &(user("one")
            + &user("two")
            + "-- fx/drift.toml\n-- fx/noise.wgsl\nfn one() {}\nfn idle() {}\nfn two() {}\nfn both() {}"),
    );
    s.show("fx/noise.wgsl");
    assert_eq!(s.marked("fx/noise.wgsl", 4), ["fn idle() {}"]);
    let all = ["fx/noise.wgsl:4 both", "one/main.wgsl:1 both", "two/main.wgsl:1 both"];
    assert_eq!(s.places("references", "one/main.wgsl", "$both"), all);
    s.replace("fx/noise.wgsl", "both() {}", "both() { gone(); }");
    let errors = s.until_errors("fx/noise.wgsl", 1);
    assert_has(&errors[0]["message"], &["`gone`"]);

    let elsewhere = tempfile::Builder::new().prefix("more").tempdir().unwrap();
    let manifest = elsewhere.path().join("drift.toml");
    fs::write(&manifest, "what = 1").unwrap();
    let folders = json!([{ "uri": uri_of(elsewhere.path()), "name": "more" }]);
    s.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": folders, "removed": [] } }),
    );
    s.until_errors(manifest.to_str().unwrap(), 1);
    s.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [], "removed": folders } }),
    );
    s.until_errors(manifest.to_str().unwrap(), 0);
}

#[test]
fn a_file_under_no_manifest_has_syntax_errors_and_navigation() {
    let mut s = session("-- lib/fx.wgsl\n#define_import_path game::fx\nfn grain() {}
        -- app/a.wgsl\n#import game::fx::grain\n#ifdef ANY\nfn f(x: f32) {\n#else\nfn f() {\n#endif\ngrain(); _ = #{N}u + unknown;\n}");
    assert_eq!(json!(s.show("app/a.wgsl")), json!([]));
    assert_eq!(s.places("definition", "app/a.wgsl", "$grain()"), ["lib/fx.wgsl:2 grain"]);
    s.replace("app/a.wgsl", "x: f32", "x f32");
    assert_eq!(s.marked("app/a.wgsl", 1), ["f32"]);

    fs::write(s.root.join("app/drift.toml"), "shaders.a.source = 'a.wgsl'").unwrap();
    s.until("app/a.wgsl", |published| published.to_string().contains("`ANY` is not a feature"));

    let document = json!({ "uri": "untitled:Untitled-1", "languageId": "wesl", "version": 1, "text": format!("fn f() {{}}\n{MAIN} {{ f() }}") });
    s.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let at = json!({ "textDocument": { "uri": document["uri"] }, "position": { "line": 1, "character": MAIN.len() + 3 } });
    assert_eq!(s.ask("textDocument/definition", at)[0]["uri"], document["uri"]);
    while !s.published.contains_key("untitled:Untitled-1") {
        s.receive();
    }
    assert_has(&s.published["untitled:Untitled-1"]["diagnostics"][0]["message"], &["expected `;`"]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_is_reached_by_a_link_keeps_that_spelling() {
    let mut real = session(&(manifest("main.wgsl") + "-- main.wgsl\nMAIN { gone(); }"));
    real.until_errors("main.wgsl", 1);
    let links = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(&real.root, links.path().join("link")).unwrap();
    let mut editor = crate::editor::Editor::start(&links.path().join("link"), json!({}));
    assert_eq!(editor.until("main.wgsl", |_| true).len(), 1);
    editor.set("main.wgsl", &format!("{MAIN} {{}}"));
    assert_eq!(editor.diagnostics("main.wgsl").len(), 0);
}

#[test]
fn a_manifest_that_appears_in_a_folder_which_is_passed_over_is_not_served() {
    let mut s = session(&(manifest("main.wgsl") + "-- main.wgsl\nMAIN {}"));
    s.show("main.wgsl");
    let files = ["target/package/a", "node_modules/b", ".git/c", "next"].map(|folder| {
        fs::create_dir_all(s.root.join(folder)).unwrap();
        let file = format!("{folder}/drift.toml");
        fs::write(s.root.join(&file), "[features]\nNEW = {}\n[what]").unwrap();
        file
    });
    let changes = files.each_ref().map(|file| json!({ "uri": s.uri(file), "type": 1 }));
    s.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    s.until_errors("next/drift.toml", 1);
    let found = s.ask("workspace/symbol", json!({ "query": "NEW" }));
    let found = found.as_array().unwrap().iter().map(|it| s.file_of(&it["location"]["uri"]));
    assert_eq!(Vec::from_iter(found), ["next/drift.toml"]);
}

#[cfg(unix)]
#[test]
fn a_new_module_in_a_linked_folder_is_found() {
    let mut s = session(&(manifest("main.wgsl") + "-- main.wgsl\nMAIN { fx::old::f(); }"));
    let shared = tempfile::Builder::new().prefix("shared").tempdir().unwrap();
    fs::write(shared.path().join("old.wgsl"), "fn f() {}").unwrap();
    s.until_errors("main.wgsl", 1);
    std::os::unix::fs::symlink(shared.path(), s.root.join("fx")).unwrap();
    s.until_errors("main.wgsl", 0);
    s.set("main.wgsl", &format!("{MAIN} {{ fx::fresh::f(); }}"));
    s.until_errors("main.wgsl", 1);
    fs::write(shared.path().join("fresh.wgsl"), "fn f() {}").unwrap();
    s.until_errors("main.wgsl", 0);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_open_under_two_names_keeps_both_texts() {
    let mut s = session(&(manifest("main.wgsl") + "-- main.wgsl\nMAIN { _ = 1; }"));
    std::os::unix::fs::symlink(s.root.join("main.wgsl"), s.root.join("link.wgsl")).unwrap();
    s.show("main.wgsl");
    s.set("link.wgsl", &format!("\n\n{MAIN} {{}}"));
    s.replace("main.wgsl", "= 1", "= gone");
    assert_eq!(s.marked("main.wgsl", 1), ["gone"]);
    let link = json!({ "textDocument": { "uri": s.uri("link.wgsl") } });
    s.notify("textDocument/didClose", link);
    s.replace("main.wgsl", "gone", "lost");
    assert_eq!(s.marked("main.wgsl", 1), ["lost"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_in_a_home_folder_does_not_have_all_of_that_watched() {
    let mut s = session("");
    let home = tempfile::Builder::new().prefix("home").tempdir().unwrap();
    (0..4_500).for_each(|n| fs::create_dir_all(home.path().join(format!("a/b/{n}"))).unwrap());
    let file = home.path().join("loose.wgsl").display().to_string();
    s.set(&file, "fn f() {}");
    s.diagnostics(&file);
    let handles = fs::read_dir(format!("/proc/{}/fdinfo", s.server.id())).unwrap();
    let infos = handles.filter_map(|handle| fs::read_to_string(handle.unwrap().path()).ok());
    let watches: usize = infos.map(|info| info.matches("inotify wd").count()).sum();
    assert!((1..4_200).contains(&watches), "{watches}");
}
