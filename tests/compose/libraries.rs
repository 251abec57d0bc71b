//! A library is the crate that cargo has resolved, whatever else has its name.

use crate::tree::{Tree, tree};

/// A crate with these `dependencies`, whose shader gives the major version of `library`. Its
/// registry is a folder that holds versions 1 and 2 of `wet-fx`.
fn game(library: &str, dependencies: &str) -> Tree {
    let mut files = format!(
        "OUT; MAIN {{ out[0] = fx::VERSION; }}
        -- drift.toml
        include = []
        libraries.{library} = {{}}
        shaders.main.source = 'main.wgsl'
        -- src/lib.rs
        -- Cargo.toml
        package = {{ name = 'game', edition = '2024' }}
        workspace = {{}}
        {dependencies}
        -- .cargo/config.toml
        source = {{ crates-io.replace-with = 'folder', folder.directory = 'registry' }}"
    );
    for major in [1, 2] {
        files += &format!(
            r#"
            -- registry/{major}/Cargo.toml
            package = {{ name = 'wet-fx', version = '{major}.0.0', edition = '2024' }}
            lib = {{ name = 'water', path = 'lib.rs' }}
            -- registry/{major}/.cargo-checksum.json
            {{"files": {{}}}}
            -- registry/{major}/drift.toml
            -- registry/{major}/fx.wgsl
            const VERSION = {major}u;"#
        );
    }
    let tree = tree(&files);
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let locked = cargo.current_dir(tree.dir()).args(["generate-lockfile", "--offline"]).output();
    assert!(locked.as_ref().unwrap().status.success(), "{locked:?}");
    tree
}

#[test]
fn each_of_two_versions_is_found_by_its_own_key() {
    for (plain, renamed) in [(1, 2), (2, 1)] {
        let both = format!(
            "dependencies.wet-fx = '{plain}'
            dependencies.other-fx = {{ package = 'wet-fx', version = '{renamed}' }}"
        );
        game("wet-fx", &both).computes("", &[plain]);
        game("other-fx", &both).computes("", &[renamed]);
    }
}

#[test]
fn the_ordinary_dependency_hides_those_for_tests_and_the_build_script() {
    for (ordinary, other) in [(1, 2), (2, 1)] {
        for kind in ["dev", "build"] {
            let both = format!(
                "dependencies.wet-fx = '{ordinary}'\n{kind}-dependencies.wet-fx = '{other}'"
            );
            game("wet-fx", &both).computes("", &[ordinary]);
        }
    }
}

#[test]
fn an_optional_dependency_is_found() {
    game("wet-fx", "dependencies.wet-fx = { version = '2', optional = true }").computes("", &[2]);
}

#[test]
fn a_version_that_depends_on_the_platform_is_not_guessed() {
    let both = "target.'cfg(unix)'.dependencies.wet-fx = '1'
        target.'cfg(windows)'.dependencies.wet-fx = '2'";
    game("wet-fx", both).refuses(&["cannot find the library `wet-fx`", "on some platforms"]);
}
