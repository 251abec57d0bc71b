//! `drift init`: it fits the crates and workspaces that exist, and loses nothing of them.

use crate::tree::{Ran, Tree, assert_says, command, drift, tree};
use cargo_metadata::{Metadata, MetadataCommand};
use std::path::Path;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// The files, without the shader that [`tree`] adds.
fn folder(files: &str) -> Tree {
    let tree = tree(files);
    for path in ["drift.toml", "main.wgsl"] {
        std::fs::remove_file(tree.path(path)).unwrap();
    }
    tree
}

fn try_init(tree: &Tree, arguments: &str) -> Ran {
    let mut drift = command(tree.dir());
    drift.env("CARGO_NET_OFFLINE", "true").args(["init", "--path", CHECKOUT]);
    let output = drift.args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[track_caller]
fn init(tree: &Tree, arguments: &str) -> String {
    let ran = try_init(tree, arguments);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    ran.stdout
}

/// Panics if cargo refuses the manifest in `dir`.
#[track_caller]
fn metadata(dir: &Path) -> Metadata {
    let answer = MetadataCommand::new().current_dir(dir).no_deps().exec();
    answer.unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn members(dir: &Path) -> Vec<String> {
    let mut names = Vec::from_iter(metadata(dir).packages.iter().map(|p| p.name.to_string()));
    names.sort();
    names
}

/// Each dependency that cargo sees in the crate, as its kind and its package.
#[track_caller]
fn dependencies(dir: &Path) -> Vec<String> {
    let metadata = metadata(dir);
    let package = metadata.packages.iter().find(|package| package.name == "game").unwrap();
    package.dependencies.iter().map(|used| format!("{} {}", used.kind, used.name)).collect()
}

fn workspace(root: &str) -> Tree {
    folder(&format!(
        "-- Cargo.toml\n{root}\n-- crates/a/src/lib.rs\n-- crates/a/Cargo.toml\npackage.name = 'a'"
    ))
}

#[test]
fn a_new_crate_joins_a_workspace_that_lists_it() {
    for root in [
        "workspace.members = ['crates/*']",
        "workspace.members = ['./crates/?/']",
        "workspace.members = ['crates/a', 'crates/b']",
        "[workspace]\n[package]\nname = 'a0'\n[lib]\npath = 'lib.rs'
        [dependencies]\na.path = 'crates/a'\nb.path = 'crates/b'",
    ] {
        for is_made in [false, true] {
            let tree = workspace(root);
            if is_made {
                std::fs::create_dir(tree.path("crates/b")).unwrap();
            }
            assert!(!init(&tree, "crates/b").contains("to do"));
            assert!(members(tree.dir()).contains(&"b".into()), "{root}");
        }
    }
}

#[test]
fn a_new_crate_stands_alone_under_a_workspace_that_does_not_list_it() {
    for root in [
        "workspace.members = ['crates/a']",
        "workspace = { members = ['crates/*'], exclude = ['crates/b'] }",
    ] {
        let tree = workspace(root);
        init(&tree, "crates/b");
        assert_eq!([members(tree.dir()), members(&tree.path("crates/b"))], [["a"], ["b"]]);
    }
}

#[test]
fn a_new_member_does_not_take_the_name_of_another() {
    let tree = workspace("workspace.members = ['crates/*', 'tools/*']");
    init(&tree, "tools/a");
    assert_eq!(members(tree.dir()), ["a", "tools-a"]);
}

#[test]
fn a_crate_that_would_break_its_workspace_is_not_left_behind() {
    let tree = workspace("workspace.members = ['crates/*']");
    let ran = try_init(&tree, "crates/group/b");
    assert_says(&ran.stderr, &["nothing was changed", "group"]);
    assert!(ran.code == Some(1) && !tree.path("crates/group").exists());
    assert_eq!(members(tree.dir()), ["a"]);
}

#[test]
fn a_failure_halfway_restores_the_manifest() {
    let tree =
        folder("-- Cargo.toml\npackage.name = 'game'\n-- src/lib.rs\n-- tests\nnot a folder");
    let before = tree.read("Cargo.toml");
    assert_says(&try_init(&tree, ".").stderr, &["cannot write", "shaders.rs"]);
    assert_eq!(tree.read("Cargo.toml"), before);
    assert!(!tree.path("build.rs").exists() && !tree.path("shaders").exists());
}

#[test]
fn tables_that_are_spelt_with_underscores_keep_their_dependencies() {
    let tree = folder(
        "-- src/lib.rs\n-- Cargo.toml\npackage = { name = 'game', edition = '2021' }
        [dev_dependencies]\ninsta = '1'\n[build_dependencies]\nheck = '0.5'",
    );
    init(&tree, ".");
    let all = dependencies(tree.dir());
    for wanted in ["dev insta", "dev drift-shaders", "build heck", "build drift-shaders"] {
        assert!(all.contains(&wanted.into()), "no {wanted} in {all:?}");
    }
}

#[test]
fn a_dependency_that_the_crate_has_keeps_its_key_and_its_source() {
    let tree = folder(
        "-- Cargo.toml
        workspace.members = ['game']
        workspace.dependencies.drift-runtime = '0.1'
        -- game/src/lib.rs
        -- game/Cargo.toml
        package.name = 'game'
        dependencies.gpu = { package = 'drift-types', version = '0.1' }
        target.'cfg(unix)'.dev-dependencies.drift-shaders = '0.1'",
    );
    init(&tree, "game");
    let manifest = tree.read("game/Cargo.toml");
    assert_says(&manifest, &["drift-runtime = { workspace = true }", "gpu = { package"]);
    assert!(!manifest.contains("path") && !manifest.contains("drift-types ="), "{manifest}");
    assert!(dependencies(tree.dir()).contains(&"build drift-types".into()));
}

#[test]
fn a_manifest_keeps_its_mark_and_its_line_endings() {
    let (tree, own) = (folder("-- src/lib.rs"), "\u{feff}[package]\r\nname = 'game' # mine\r\n");
    tree.write("Cargo.toml", own);
    init(&tree, ".");
    let manifest = tree.read("Cargo.toml");
    assert!(
        manifest.starts_with(own) && !manifest.replace("\r\n", "").contains('\n'),
        "{manifest}"
    );
}

#[cfg(unix)]
#[test]
fn a_manifest_keeps_its_links_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    for is_symbolic in [true, false] {
        let tree = folder("-- game/src/lib.rs\n-- real.toml\npackage.name = 'game'");
        let (real, link) = (tree.path("real.toml"), tree.path("game/Cargo.toml"));
        std::fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
        match is_symbolic {
            true => symlink("../real.toml", &link).unwrap(),
            false => std::fs::hard_link(&real, &link).unwrap(),
        }
        init(&tree, "game");
        assert_says(&tree.read("real.toml"), &["drift-runtime"]);
        assert_eq!(link.is_symlink(), is_symbolic);
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

/// A crate with these `dependencies`. Its registry is a folder with three versions of wgpu, and with
/// `ui-VERSION`, which brings one through a second crate, as eframe and Bevy do.
fn host(dependencies: &str) -> Tree {
    let mut files = format!(
        "-- src/lib.rs\n-- Cargo.toml\npackage.name = 'game'\n{dependencies}
        -- .cargo/config.toml
        source = {{ crates-io.replace-with = 'folder', folder.directory = 'registry' }}"
    );
    for major in [27, 30, 31] {
        for (name, needs) in [
            ("wgpu".to_owned(), String::new()),
            (format!("paint-{major}-wgpu"), format!("dependencies.wgpu = '{major}'")),
            (format!("ui-{major}"), format!("dependencies.paint-{major}-wgpu = '*'")),
        ] {
            files += &format!(
                r#"
                -- registry/{name}-{major}/Cargo.toml
                package = {{ name = '{name}', version = '{major}.0.1' }}
                lib.path = 'lib.rs'
                {needs}
                -- registry/{name}-{major}/.cargo-checksum.json
                {{"files": {{}}}}"#
            );
        }
    }
    folder(&files)
}

#[test]
fn the_runtime_is_for_the_wgpu_of_the_crates_graph() {
    let (old, none) = ("drift-runtime-wgpu30", "drift-runtime-no-wgpu");
    for (own, runtime, says) in [
        ("", "drift-runtime", "for wgpu 31"),
        ("dependencies.wgpu = '31'", "drift-runtime", "for wgpu 31"),
        ("dependencies.gpu = { package = 'wgpu', version = '30' }", old, "for wgpu 30"),
        ("dependencies.ui-30 = '*'", old, "for wgpu 30"),
        ("dependencies.ui-30 = { version = '*', optional = true }", old, "for wgpu 30"),
        ("target.wasm32-unknown-unknown.dependencies.ui-30 = '*'", old, "for wgpu 30"),
        ("dependencies.ui-30 = '*'\ndev-dependencies.wgpu = '31'", old, "for wgpu 30"),
        ("dependencies = { ui-31 = '*', wgpu = '30' }", old, "for wgpu 30"),
        ("dependencies = { not-in-the-registry = '1', wgpu = '^30.0' }", old, "for wgpu 30"),
        ("dependencies.not-in-the-registry = '1'", "drift-runtime", "check that the crate's wgpu"),
        ("dependencies.ui-27 = '*'", none, "does not serve wgpu 27"),
    ] {
        let tree = host(own);
        assert_says(&init(&tree, "."), &[says]);
        assert!(dependencies(tree.dir()).contains(&format!("normal {runtime}")), "{own}");
        assert_eq!(tree.compile().rust().contains("wgpu"), runtime != none, "{own}");
        let again = init(&tree, ".");
        assert!(!again.contains("updated") && !again.contains("to do"), "{own}: {again}");
    }
}

#[test]
fn two_versions_in_the_graph_need_the_flag() {
    let tree = host("dependencies = { ui-27 = '*', ui-30 = '*' }");
    assert_says(&try_init(&tree, ".").stderr, &["wgpu 27 and 30", "--wgpu"]);
    assert!(!tree.path("drift.toml").exists());
    assert_says(&init(&tree, ". --wgpu 30"), &["for wgpu 30"]);
    let other = init(&tree, ". --wgpu 27");
    assert_says(&other, &["the package `drift-runtime-no-wgpu`", "put `wgpu = false`"]);
    assert_eq!(try_init(&tree, ". --wgpu thirty").code, Some(2));
}

#[test]
fn init_adds_what_a_crate_lacks_and_overwrites_nothing() {
    let own = "[package]\nname = \"game\" # mine\n\n[dependencies]\ndrift-runtime = \"9\"\n";
    let tree = tree("-- build.rs\nfn main() {}\n-- src/main.rs\nfn main() {}");
    ["drift.toml", "main.wgsl"]
        .iter()
        .for_each(|path| std::fs::remove_file(tree.path(path)).unwrap());
    tree.write("Cargo.toml", own);
    let before = [tree.read("build.rs"), tree.read("src/main.rs")];
    let init = || drift(tree.dir(), &["init", ".", "--git", "https://example.com/drift"]);
    assert_says(
        &init().stdout,
        &["kept build.rs", "to do: end `main` in build.rs", "created drift.toml"],
    );
    assert_eq!([tree.read("build.rs"), tree.read("src/main.rs")], before);
    let cargo_toml = tree.read("Cargo.toml");
    assert!(cargo_toml.starts_with(own), "{cargo_toml}");
    assert_says(
        &cargo_toml,
        &["drift-shaders = { git = \"https://example.com/drift\", default-features = false }"],
    );
    assert_eq!(tree.table().shaders[0].variants.keys.len(), 3);

    let again = init().stdout;
    assert!(!again.contains("created") && !again.contains("updated"), "{again}");
}

#[test]
fn init_fits_a_crate_that_has_its_own_script_shaders_and_dependency() {
    let tree = tree(
        "-- shaders/noise.wgsl\nfn mine() {}\n-- Cargo.toml\npackage = { name = 'game', build = 'tools/build.rs' }
        dev-dependencies.drift-shaders = '0.1'",
    );
    std::fs::remove_file(tree.path("drift.toml")).unwrap();
    let said = drift(tree.dir(), &["init", "."]).stdout;
    assert_says(&said, &["created tools/build.rs", "the feature \"snapshot\""]);
    assert!(tree.table().shaders.is_empty() && !tree.path("build.rs").exists());
}

#[test]
fn a_crate_may_share_its_name_with_a_dependency() {
    let tree = host("dependencies.ui-30 = '*'");
    tree.edit("Cargo.toml", "'game'", "'paint-30-wgpu'");
    assert_says(&init(&tree, "."), &["set up for wgpu 30"]);
    assert!(!tree.path("Cargo.lock").exists());
}

#[test]
fn a_runtime_that_no_longer_suits_the_crate_is_reported_with_its_line() {
    let tree = host("dependencies.wgpu = '31'");
    assert_says(&init(&tree, ". --wgpu 30"), &["move the crate from wgpu 31 to 30"]);
    let again = init(&tree, ".");
    assert_says(&again, &["not yet the one for wgpu 31", "write `drift-runtime = { path = "]);
}

#[test]
fn a_member_with_no_wgpu_takes_its_workspaces() {
    for member in ["crates/old", "crates/new"] {
        let tree = host("dependencies.ui-30 = '*'\nworkspace.members = ['crates/*']");
        tree.write("crates/old/Cargo.toml", "package.name = 'old'");
        tree.write("crates/old/src/lib.rs", "");
        assert_says(&init(&tree, member), &["set up for wgpu 30"]);
    }
}

#[test]
fn only_a_new_crate_that_stands_alone_builds_a_checkout_as_it_would_from_git() {
    let profile = |tree: &Tree, dir: &str| {
        let manifest: toml::Table = tree.read(&format!("{dir}/Cargo.toml")).parse().unwrap();
        manifest.get("profile").map(|profile| profile["dev"]["package"].clone())
    };
    let alone = folder("");
    init(&alone, "game --wgpu 30");
    let whole = toml::toml! {
        drift-compose.incremental = false
        drift-runtime-wgpu30.incremental = false
        drift-shaders.incremental = false
        drift-types.incremental = false
    };
    assert_eq!(profile(&alone, "game"), Some(whole.into()));
    drift(alone.dir(), &["init", "cloned", "--git", "https://example.com/drift"]);
    assert_eq!(profile(&alone, "cloned"), None);

    let shared = workspace("workspace.members = ['crates/*']");
    init(&shared, "crates/game");
    assert_eq!(profile(&shared, "crates/game"), None);
}
