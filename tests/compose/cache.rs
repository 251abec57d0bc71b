//! A cache makes a build faster and changes nothing else.

use crate::programs::Program;
use crate::tree::Tree;
use std::path::{Path, PathBuf};

/// All that a build gives, good or bad.
fn outcome(build: drift_shaders::Build) -> Result<(Vec<u8>, String, String), String> {
    let output = build.compile().map_err(|error| error.to_string())?;
    Ok((
        output.table_bytes().to_vec(),
        output.rust().to_owned(),
        format!("{:?}", output.warnings()),
    ))
}

#[track_caller]
fn assert_cached_is_cold(tree: &Tree, cache: &Path) -> bool {
    let cold = outcome(tree.build());
    assert_eq!(outcome(tree.build().cache_dir(cache)), cold);
    cold.is_ok()
}

fn cache_file(cache: &Path) -> PathBuf {
    let files =
        Vec::from_iter(std::fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(files.len(), 1, "{files:?}");
    files[0].clone()
}

#[test]
fn cached_and_cold_builds_agree_through_edits_renames_and_deletions() {
    let (mut good, mut bad) = (0, 0);
    for seed in 0..6 {
        let (tree, cache) =
            (Program::new(seed, Default::default()).in_modules(), tempfile::tempdir().unwrap());
        tree.write("drift.toml", format!("targets = ['native']\n{}", tree.read("drift.toml")));
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..12 {
            let path = rng.choice(["base.wgsl", "fx/one.wgsl", "x__y.wgsl", "main.wgsl"]).unwrap();
            let before = tree.read(path);
            match rng.u32(0..7) {
                0 => tree.write(path, before.replacen("31u", &format!("{}u", rng.u32(32..99)), 1)),
                1 => tree.write(path, format!("// moved\n\n{before}")),
                2 => tree.write(path, before.replacen("#if A", "#if !B", 1)),
                3 => tree.write(path, before.replace("return acc;", "return 0.5;")),
                4 => tree.write(path, before.replace("v: u32, @size(8)", "v: f32, @size(16)")),
                5 => std::fs::rename(tree.path(path), tree.path("renamed.wgsl")).unwrap(),
                _ => std::fs::remove_file(tree.path(path)).unwrap(),
            }
            let builds = assert_cached_is_cold(&tree, cache.path());
            (good, bad) = (good + u32::from(builds), bad + u32::from(!builds));
            if !builds || !tree.path(path).exists() {
                tree.write(path, before);
                assert!(assert_cached_is_cold(&tree, cache.path()));
            }
        }
    }
    assert!(good > 20 && bad > 10, "{good} good and {bad} bad");
}

#[test]
fn a_build_with_nothing_changed_does_no_work_and_an_edit_does_less() {
    let (tree, cache) =
        (Program::new(1, Default::default()).in_modules(), tempfile::tempdir().unwrap());
    let steps = || {
        let (sender, steps) = std::sync::mpsc::channel();
        let listen = move |step: &str, _, _| sender.send(step.to_owned()).unwrap();
        drift_shaders::tool::with_progress(tree.build().cache_dir(cache.path()), listen)
            .compile()
            .unwrap();
        Vec::from_iter(std::collections::BTreeSet::from_iter(steps.try_iter()))
    };
    assert_eq!(steps(), ["checking", "composing main"]);
    assert_eq!(steps(), [""; 0]);
    tree.write("main.wgsl", format!("// only a comment\n{}", tree.read("main.wgsl")));
    assert_eq!(steps(), ["composing main"]);
}

#[test]
fn a_damaged_or_unwritable_cache_costs_only_time() {
    let (tree, cache) =
        (Program::new(2, Default::default()).in_modules(), tempfile::tempdir().unwrap());
    assert!(assert_cached_is_cold(&tree, cache.path()));
    let file = cache_file(cache.path());
    let whole = std::fs::read(&file).unwrap();
    for at in (0..whole.len()).step_by(whole.len() / 8) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped, &whole[..at]] {
            std::fs::write(&file, damaged).unwrap();
            assert_cached_is_cold(&tree, cache.path());
        }
    }
    assert_cached_is_cold(&tree, &file.join("under a file"));
}

#[test]
fn builds_can_share_a_cache_at_once() {
    let (tree, cache) =
        (Program::new(3, Default::default()).in_modules(), tempfile::tempdir().unwrap());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(assert_cached_is_cold(&tree, cache.path())));
        }
    });
    cache_file(cache.path());
}
