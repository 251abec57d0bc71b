//! The folders of `tests/cases`, through the command. Their README gives the format.

use crate::tree::{assert_says, dispatch, drift};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expect {
    about: String,
    #[serde(rename = "report")]
    _report: Option<String>,
    #[serde(default)]
    run: Vec<Run>,
    #[serde(default)]
    refused: Vec<Refusal>,
    error: Option<Refusal>,
    #[serde(default)]
    warns: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Run {
    set: toml::Table,
    entry: Option<String>,
    constants: BTreeMap<String, f64>,
    out: Vec<u32>,
    has: Vec<String>,
    lacks: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Refusal {
    set: toml::Table,
    at: Option<String>,
    says: Vec<String>,
    omits: Vec<String>,
}

fn expand(dir: &Path, set: &toml::Table) -> crate::tree::Ran {
    let word =
        |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let flags =
        Vec::from_iter(set.iter().map(|(name, value)| format!("--set={name}={}", word(value))));
    drift(
        dir,
        &Vec::from_iter(
            ["expand", ".", "main"].into_iter().chain(flags.iter().map(String::as_str)),
        ),
    )
}

fn holds(dir: &Path) {
    let expect: Expect =
        toml::from_str(&std::fs::read_to_string(dir.join("expect.toml")).unwrap()).unwrap();
    println!("{}: {}", dir.display(), expect.about);
    assert!(expect.error.is_some() || !expect.run.is_empty());
    let checked = drift(dir, &["check", ".", "--no-cache"]);
    assert_eq!(checked.code, Some(expect.error.is_some().into()), "{}", checked.stderr);
    assert_says(&checked.stderr, &expect.warns);
    assert!(expect.warns.is_empty() || checked.stderr.contains("warning"), "{}", checked.stderr);
    if let Some(Refusal { at, says, omits, .. }) = &expect.error {
        assert_says(&checked.stderr, says);
        assert_says(&checked.stderr, &Vec::from_iter(at.iter().map(|at| format!("--> {at}"))));
        assert!(omits.iter().all(|word| !checked.stderr.contains(word)), "{}", checked.stderr);
    }
    for run in &expect.run {
        let wgsl = expand(dir, &run.set).stdout;
        assert!(run.has.iter().all(|word| wgsl.contains(word)), "{wgsl}");
        assert!(run.lacks.iter().all(|word| !wgsl.contains(word)), "{wgsl}");
        let constants =
            Vec::from_iter(run.constants.iter().map(|(name, value)| (name.as_str(), *value)));
        let out = dispatch(&wgsl, run.entry.as_deref().unwrap_or("main"), &constants);
        assert_eq!(out[..run.out.len()], run.out, "{wgsl}");
    }
    for refusal in &expect.refused {
        let refused = expand(dir, &refusal.set);
        assert_eq!((refused.code, refused.stdout.as_str()), (Some(1), ""));
        assert_says(&refused.stderr, &refusal.says);
    }
}

#[test]
fn every_case_holds() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let cases =
        Vec::from_iter(entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    assert!(cases.len() >= 53);
    cases.iter().for_each(|case| holds(case));
}
