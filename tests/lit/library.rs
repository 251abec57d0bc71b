//! drift-lit as its users' builds see it, and its snapshots.

use drift_runtime::Table;
use drift_shaders::{Build, Output};
use std::path::{Path, PathBuf};

#[test]
fn the_shaders_are_pinned() {
    drift_shaders::assert_snapshots!(Build::new().manifest("drift-lit"));
}

/// These tests are in two packages, of which one is in a folder of the checkout.
pub fn in_checkout(path: &str) -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("drift-lit").is_dir()).unwrap().join(path)
}

/// Each WGSL file of the library, from its `shaders` folder, with its text.
fn modules() -> Vec<(PathBuf, String)> {
    modules_in(Path::new("drift-lit/shaders"))
}

pub fn modules_in(root: &Path) -> Vec<(PathBuf, String)> {
    let (mut folders, mut modules) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            match std::fs::read_to_string(&path) {
                Ok(text) => modules.push((path.strip_prefix(root).unwrap().to_owned(), text)),
                Err(_) => folders.push(path),
            }
        }
    }
    modules.sort();
    assert!(modules.len() > 20);
    modules
}

/// Builds a project that names drift-lit.
pub fn downstream(shaders: &str, files: &[(String, String)]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("drift-lit");
    let manifest = format!("[libraries]\ndrift-lit = {{ path = {library:?} }}\n{shaders}");
    std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    Build::new().manifest(folder.path()).compile().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn each_module_of_formulas_can_be_imported_alone_and_brings_no_binding() {
    let of_formulas = |(path, text): &(PathBuf, String)| {
        path.components().count() == 2 && !text.contains("@vertex")
    };
    let mut count = 0;
    for (path, text) in modules().into_iter().filter(of_formulas) {
        let module = path.file_stem().unwrap().to_str().unwrap();
        let lines = text.lines().map(|line| line.trim_start_matches("virtual "));
        for (name, _) in lines.filter_map(|line| line.strip_prefix("fn ")?.split_once('(')) {
            let bindings = crate::formulas::function(&format!("{module}::{name}")).bindings();
            assert_eq!(bindings.unwrap(), [""; 0], "{module}::{name}");
            count += 1;
        }
    }
    assert!(count > 40, "only {count} functions were found");
}

#[test]
fn the_shaders_of_the_manual_build() {
    let page = include_str!("../../docs/lit/own-shaders.md");
    let blocks = |language: &str| {
        Vec::from_iter(
            page.split(&format!("```{language}\n"))
                .skip(1)
                .map(|rest| rest.split("```").next().unwrap().to_owned()),
        )
    };
    let manifest = blocks("toml").concat().replace("[libraries]\ndrift-lit = {}\n", "");
    let files = Vec::from_iter(
        ["moss.wgsl", "glass.wgsl"].map(String::from).into_iter().zip(blocks("wgsl")),
    );
    let output = downstream(&manifest, &files);
    assert!(output.rust().contains(r#"= &[("SHADOWS", "MAP")];"#), "its key knows what is fixed");
    assert!(output.rust().contains(r#"("drift_lit__records__FALLOFF_SMOOTH", 1)"#));
    assert!(output.rust().contains("`drift_lit::records::View` is not the record"));
    let table = Table::from_bytes(output.table_bytes()).unwrap();

    let slim = table.shader("lit").unwrap();
    assert_eq!(slim.keys().unwrap().len(), 6);
    let text = slim.variant(slim.parse_key("INSTANCED,ANIMATED").unwrap()).unwrap().wgsl();
    assert!(
        text.contains("sample_clip")
            && text.contains("shadow_visibility")
            && !text.contains("form_factor")
    );
}

#[test]
fn changing_one_literal_in_any_module_changes_a_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &Path, text: &str| {
        let path = folder.path().join("shaders").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    modules().iter().for_each(|(path, text)| write(path, text));
    // To be quick: no targets, which change no text, and six of the flags on or off together.
    let manifest =
        std::fs::read_to_string("drift-lit/drift.toml").unwrap().replace("\ntargets", "\n#");
    let flags = ["CUTOUT", "CLUSTERED", "LIGHT_VOLUME", "MOVING_SUN", "LAYERED", "WORLD_UVS"];
    let together = format!("({}) || !({})", flags.join(" && "), flags.join(" || "));
    let snapshots = |shader: &str| {
        let is_kept = |table: &&str| match table.strip_prefix("shaders.") {
            Some(rest) => rest.split(['.', ']']).next() == Some(shader),
            None => true,
        };
        let mut manifest = Vec::from_iter(manifest.split("\n[").filter(is_kept)).join("\n[");
        if ["lit", "pbr"].contains(&shader) {
            manifest +=
                &format!("\n[[shaders.{shader}.rules]]\nrequire = '{together}'\nreason = 'speed'");
        }
        std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
        let output = Build::new().manifest(folder.path()).compile();
        drift_shaders::snapshot::render(&output.unwrap_or_else(|error| panic!("{error}")), &[])
            .unwrap()
    };

    // Each edit is tried on one shader at a time, and on the smallest first.
    let names =
        manifest.lines().filter_map(|line| line.strip_prefix("[shaders.")?.strip_suffix(']'));
    let mut before = Vec::from_iter(
        names.filter(|name| !name.contains('.')).map(|name| (name, snapshots(name))),
    );
    before.sort_by_key(|(_, snapshots)| snapshots.values().map(String::len).sum::<usize>());
    for (path, text) in modules() {
        let code =
            Vec::from_iter(text.lines().map(|line| line.split("//").next().unwrap())).join("\n");
        let is_fraction = |&(at, _): &(usize, &str)| {
            code[..at].ends_with(|c: char| c.is_ascii_digit())
                && code[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        let edited = match code.match_indices('.').find(is_fraction) {
            Some((at, _)) => format!("{}.123{}", &code[..at], &code[at + 1..]),
            None if code.contains("@binding(") => code.replacen("@binding(", "@binding(4", 1),
            None if code.contains("return light;") => {
                code.replace("return light;", "return 2 * light;")
            }
            None => code.replacen("2u * ", "3u * ", 1).replacen(", 76>", ", 77>", 1).replacen(
                "@location(3) @",
                "@location(9) @",
                1,
            ),
        };
        assert_ne!(edited, code, "{} has no literal", path.display());
        write(&path, &edited);
        let module = path.with_extension("").to_string_lossy().replace(['/', '\\'], "-");
        let mut users =
            before.iter().filter(|(_, all)| all.contains_key(&format!("module-{module}")));
        assert!(users.any(|(name, before)| snapshots(name) != *before), "{}", path.display());
        write(&path, &text);
    }
}

#[test]
fn a_reload_holds_the_records_constants_to_those_of_the_generated_rust() {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in modules() {
        let path = folder.path().join("shaders").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text.replace("TONE_MAP_FILMIC: u32 = 0", "TONE_MAP_FILMIC: u32 = 7"))
            .unwrap();
    }
    // To be quick: no targets, which change no text.
    let manifest = std::fs::read_to_string("drift-lit/drift.toml").unwrap();
    std::fs::write(folder.path().join("drift.toml"), manifest.replace("\ntargets", "\n#")).unwrap();
    let edited = Build::new().manifest(folder.path()).compile().unwrap();
    let edited = Table::from_bytes(edited.table_bytes()).unwrap();
    let compiler = crate::stage::stage().context.compiler();
    let error = compiler.reload(&drift_lit::shaders::TABLE, &edited).unwrap_err().to_string();
    assert!(error.contains("`TONE_MAP_FILMIC` was 0, and is now 7"), "{error}");
}
