//! Regenerates what drift-lit checks in: `cargo run -p drift-lit-prebuild`.
//!
//! It is a crate of its own, and compiles the records a second time, because drift-lit itself does
//! not compile while its table is stale.

#[allow(dead_code, reason = "only the layouts are used here")]
#[path = "../../src/records/mod.rs"]
mod records;

use drift_shaders::{Build, Error};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn in_library(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn build() -> Build {
    macro_rules! with_records {
        ($build:expr, $($record:ident),* $(,)?) => {
            $build$(.record_at::<records::$record>(concat!("crate::records::", stringify!($record))))*
        };
    }
    with_records! {
        Build::new().manifest(in_library("drift.toml")),
        MeshVertex, BoneVertex, SkinVertex, LightmapVertex, Pose, Style,
        Material, Draw, Joints,
        PointLights, ClusteredLights, Froxel, Panels,
        View, Caster, ShadowLayer,
        VirtualRows, ShadowVirtualPage, ShadowVirtualSlot, Mover,
        Particle, ParticleLook,
        ClothParticle, ClothLink, ClothCorner, ClothVertex, ClothStep, ClothBatch,
        PbrView, PbrMaterial, VertexPart, Grading, OverlayColor,
    }
}

fn regenerate() -> Result<(), Error> {
    let build = build();
    build.write_records()?;
    let output = build.compile()?;
    output.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    eprintln!("the table has {} bytes", output.table_bytes().len());
    output.write(in_library("src/generated"))
}

fn main() -> ExitCode {
    match regenerate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

#[test]
fn what_is_checked_in_is_fresh() {
    let output = build().compile().unwrap_or_else(|error| panic!("{error}"));
    assert!(output.warnings().is_empty(), "{:?}", output.warnings());
    for (path, fresh) in [
        ("shaders/drift_lit/records.wgsl", output.records().as_bytes()),
        ("src/generated/shaders.rs", output.rust().as_bytes()),
        ("src/generated/shaders.drift", output.table_bytes()),
    ] {
        let is_fresh = std::fs::read(in_library(path)).is_ok_and(|kept| kept == fresh);
        assert!(is_fresh, "drift-lit/{path} is stale: run `cargo run -p drift-lit-prebuild`");
    }
}
