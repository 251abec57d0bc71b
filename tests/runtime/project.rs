//! Small projects in temporary folders, and the records of `kernels/`.

use drift_runtime::{Shader, Table, UntypedKey};
use drift_shaders::Build;
use drift_types::GpuStruct;
use drift_types::glam::Vec3;

pub const KERNELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/runtime/kernels");

#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct)]
pub struct Particle {
    pub position: Vec3,
    pub mass: f32,
    pub velocity: Vec3,
}

#[derive(Debug, PartialEq, GpuStruct)]
pub struct Clock {
    pub seconds: f32,
}

/// A particle at the origin that moves along x.
pub fn moving(speed: f32) -> Particle {
    Particle { velocity: Vec3::X * speed, mass: 1.0, ..Particle::default() }
}

pub struct Project(tempfile::TempDir);

impl Project {
    /// From one string, in which a line `-- PATH` starts each file. The manifest comes first.
    pub fn new(files: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let files = String::from_iter(files.lines().flat_map(|line| [line.trim_start(), "\n"]));
        for file in format!("drift.toml\n{files}").split("\n-- ") {
            let (path, text) = file.split_once('\n').unwrap();
            std::fs::write(folder.path().join(path), text).unwrap();
        }
        Self(folder)
    }

    pub fn build(&self) -> Build {
        Build::new().manifest(self.0.path())
    }

    #[track_caller]
    pub fn table(&self) -> Table {
        Table::from_bytes(self.build().compile().unwrap().table_bytes()).unwrap()
    }

    /// The shader `main`.
    #[track_caller]
    pub fn main(&self) -> Shader<UntypedKey> {
        self.table().shader("main").unwrap()
    }
}

#[test]
fn the_generated_files_of_the_kernels_and_of_the_example_are_fresh() {
    for folder in [KERNELS, concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reduce")] {
        let built = Build::new().manifest(folder).compile().unwrap();
        let read = |name| std::fs::read(format!("{folder}/generated/{name}")).unwrap();
        let is_fresh = built.table_bytes() == read("shaders.drift")
            && built.rust() == String::from_utf8(read("shaders.rs")).unwrap().replace("\r\n", "\n");
        assert!(is_fresh, "run `drift build {folder} --out {folder}/generated`");
        assert!(built.warnings().is_empty(), "{:?}", built.warnings());
    }
}
