//! What users built on release 0.1's drift-lit keeps its bytes, its snapshots and its records.

#[rustfmt::skip]
#[path = "generated/shaders.rs"]
mod shaders;

use crate::library::{in_checkout, modules_in};
use crate::stage::Stage;
use crate::support::gpu;
use drift_lit::{ToneMap, records};
use drift_runtime::{RenderState, Table};
use drift_shaders::{Build, Output, snapshot};
use drift_types::{GpuType, Record};

const RELEASED: &str = "tests/release-0.1/drift-lit";
const TODAY: &str = "drift-lit";

/// Builds this folder's project against a library, with `from` replaced by `to` in its files.
fn build(library: &str, [from, to]: [&str; 2]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let manifest = include_str!("drift.toml")
        .replace("\"../../../drift-lit\"", &format!("{:?}", in_checkout(library)));
    for (name, text) in [("drift.toml", &*manifest), ("own.wgsl", include_str!("own.wgsl"))] {
        std::fs::write(folder.path().join(name), text.replace(from, to)).unwrap();
    }
    Build::new().manifest(folder.path()).compile().unwrap_or_else(|error| panic!("{error}"))
}

/// The names of the snapshots that differ between the two libraries.
fn changed_snapshots(edit: [&str; 2]) -> Vec<String> {
    let [old, new] =
        [RELEASED, TODAY].map(|library| snapshot::render(&build(library, edit), &[]).unwrap());
    assert_eq!(Vec::from_iter(old.keys()), Vec::from_iter(new.keys()));
    old.keys().filter(|&name| old[name] != new[name]).cloned().collect()
}

#[test]
fn a_project_keeps_its_bytes_and_its_snapshots() {
    let unedited = ["", ""];
    assert!(build(TODAY, unedited).table_bytes() == include_bytes!("generated/shaders.drift"));
    assert_eq!(changed_snapshots(unedited), [""; 0]);
}

#[test]
fn with_area_lights_only_their_module_differs() {
    let changed = changed_snapshots(["\"TRANSMISSION\"", "\"AREA_LIGHTS\""]);
    assert_eq!(changed, ["module-drift_lit-area_lights"]);
}

/// It covers the declarations that no shader of the project reaches.
#[test]
fn every_released_module_keeps_its_code_but_for_the_doors() {
    // Neither comments nor `virtual` are in a text.
    let code = |text: &str| {
        let lines = text.lines().map(|line| line.split("//").next().unwrap().trim());
        let lines = lines.map(|line| line.trim_start_matches("virtual "));
        String::from_iter(lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]))
    };
    for (path, old) in modules_in(&in_checkout(RELEASED).join("shaders")) {
        let new = std::fs::read_to_string(in_checkout(TODAY).join("shaders").join(&path)).unwrap();
        if path.ends_with("records.wgsl") {
            // There may be more records. Each old one keeps its fingerprint too.
            let records = |text: &str| {
                let records = text.split("// drift-record ").skip(1);
                Vec::from_iter(records.map(code))
            };
            let (old, mut new) = (records(&old), records(&new));
            new.retain(|record| old.contains(record));
            assert_eq!(new, old);
            continue;
        }
        let corrected = code(&old)
            .replace(
                "if panel.two_sided != 0u {",
                "let door_depth = select(0.0, panel.door_depth, out > 0.0);\nif panel.two_sided != 0u {",
            )
            .replace("min(panel.door_depth, ", "min(door_depth, ");
        assert_eq!(code(&new), corrected, "{}", path.display());
    }
}

/// The Rust that was generated for a user's record asserts these, if the record holds one of them.
#[test]
fn the_records_with_a_curve_keep_their_fingerprints_and_hold_every_curve() {
    assert_eq!(ToneMap::FINGERPRINT, 0x50e8_8477_dc54_42bb);
    assert_eq!(records::View::FINGERPRINT, 0x9b95_fa73_6c0b_d7cd);
    for (value, curve) in (0u32..).zip([ToneMap::Filmic, ToneMap::Linear, ToneMap::Neutral]) {
        assert_eq!(curve.to_bytes(), value.to_bytes());
        assert_eq!(ToneMap::from_bytes(&value.to_bytes()).unwrap(), curve);
    }
    assert!(ToneMap::from_bytes(&3u32.to_bytes()).is_err());
}

#[test]
fn a_checked_in_table_compiles_and_reloads() {
    let stage = Stage::new(gpu());
    let compiler = stage.context.compiler();
    let state = drift_lit::mesh_state("lit").with_target(stage.format);
    let lit = compiler.render(&shaders::LIT, state);
    let own = compiler.render(&shaders::OWN, RenderState::new("own").with_target(stage.format));
    let own_pipeline = || {
        _ = lit.wait(shaders::LitKey::new()).unwrap();
        own.wait(shaders::OwnKey::new()).unwrap().pipeline().clone()
    };
    let before = own_pipeline();

    let edited = build(TODAY, ["view.to_sun, 0.5", "view.to_sun, 0.25"]);
    let edited = Table::from_bytes(edited.table_bytes()).unwrap();
    compiler.reload(&shaders::TABLE, &edited).unwrap().wait();
    assert_ne!(own_pipeline(), before);
    assert!(compiler.take_failures().is_empty());
}
