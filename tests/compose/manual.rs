//! The manual's snippets are real, and its links lead somewhere.

use crate::support::assert_snippets_are_in;
use crate::tree::{drift, tree, wesl};
use std::path::Path;

const GUIDE: &str = include_str!("../../docs/guide.md");

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let starts = page.split(&format!("```{language}\n")).skip(1).collect::<Vec<_>>();
    starts.into_iter().filter_map(|rest| rest.split("```").next()).collect()
}

/// `tests/outside.rs` builds and runs those crates, and `scripts/wgpu30` the example.
#[test]
fn the_rust_of_the_guide_and_the_readme_is_the_starter_crates() {
    let sources = [
        include_str!("../../src/init/template/build.rs"),
        include_str!("../../src/init/template/src/main.rs"),
        include_str!("../../src/init/template/src/gpu/mod.rs"),
        include_str!("../../src/init/template/src/main_without_wgpu.rs"),
        include_str!("../../examples/eframe/src/sea.rs"),
    ];
    assert_snippets_are_in(GUIDE, &sources);
    assert_snippets_are_in(include_str!("../../docs/integration.md"), &sources);
    assert_snippets_are_in(include_str!("../../README.md"), &sources);
}

#[test]
fn the_guides_new_feature_builds() {
    let tree = tree("");
    assert_eq!(drift(tree.dir(), &["init", "sky", "--no-cache"]).code, Some(0));
    let (toml, wgsl) = (blocks(GUIDE, "toml"), blocks(GUIDE, "wgsl"));
    assert!(
        tree.read("sky/drift.toml").contains(toml[0])
            && tree.read("sky/shaders/sky.wgsl").contains(wgsl[0])
    );
    tree.edit("sky/drift.toml", "STARS = {}\n", &format!("STARS = {{}}\n{}", toml[1]));
    tree.edit(
        "sky/shaders/sky.wgsl",
        "return vec4f(color",
        &format!("{}return vec4f(color", wgsl[1]),
    );
    let checked = drift(tree.dir(), &["check", "sky"]);
    assert_eq!(
        checked.stdout + &checked.stderr,
        "checked 6 variants and 3 stand-ins of 1 shader\n"
    );
}

#[test]
fn the_language_pages_snippets_build() {
    let [conditions, folded, replaced] = blocks(include_str!("../../docs/language.md"), "wgsl")[..]
    else {
        panic!("the page has a snippet that this test does not build");
    };
    let modules = replaced.replace("// ", "-- ");
    tree(&format!("#import toon\n{conditions}
        OUT; MAIN {{ var color: f32; let uv = 0.6; let base = 0.3; {folded} out[0] = u32(lib::shade(color) * 100.0); }}
        {modules}-- layers.wgsl
        fn blend(uv: f32) -> f32 {{ return uv; }}
        -- drift.toml
        undeclared = 'off'
        shaders.main = {{ source = 'main.wgsl', features = {{ LAYERED = {{}}, SHADOWS.values = ['OFF', 'MAP'] }} }}"))
    .computes("", &[25])
    .computes("LAYERED", &[50]);
}

#[test]
fn the_wesl_pages_snippet_builds() {
    let [snippet] = blocks(include_str!("../../docs/wesl.md"), "wgsl")[..] else {
        panic!("the page has a snippet that this test does not build");
    };
    wesl(&format!(
        "{snippet}OUT; MAIN {{ out[0] = u32(shade(Surface()) * 8.0); }}
        -- fx/noise.wesl
        fn grain() -> f32 {{ return 1.0; }}
        -- fx/fog.wesl
        fn amount() -> f32 {{ return 0.5; }}
        -- features
        CUTOUT = {{}}
        FOGGY = {{ dynamic = true }}
        TAPS = {{ values = [4, 8] }}"
    ))
    .computes("", &[2])
    .computes("CUTOUT", &[0])
    .computes("FOGGY", &[4]);
}

#[test]
fn links_lead_to_a_file_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["docs", "docs/lit"].map(|folder| std::fs::read_dir(root.join(folder)).unwrap());
    let pages = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut broken = Vec::new();
    for page in pages
        .filter(|page| page.extension().is_some_and(|end| end == "md"))
        .chain([root.join("README.md")])
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(['`', ',', ':', '\''], "")
            };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            if !target.exists()
                || !(anchor.is_empty() || std::fs::read_to_string(&target).is_ok_and(has_heading))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

/// The workspace has other binaries, and the manual's `cargo run` names none.
#[test]
fn cargo_run_means_the_drift_command() {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let answer = cargo.args(["metadata", "--no-deps", "--format-version", "1"]).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&answer.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(packages.filter_map(|p| p["default_run"].as_str())), ["drift"]);
}

/// `scripts/editors` runs Neovim with its file.
#[test]
fn the_editors_page_has_the_set_ups_of_the_repository() {
    let page = include_str!("../../docs/editors.md");
    assert_eq!(blocks(page, "lua")[0], include_str!("../../editors/neovim/drift.lua"));
    assert_eq!(blocks(page, "toml")[0], include_str!("../../editors/helix/languages.toml"));
}
