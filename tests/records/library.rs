//! A checked-in table does not compile against a library whose records have since changed.

use drift_shaders::{Build, Output};
use drift_types::Record;
use std::path::Path;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// A release of the library's records, both compiled here and as text for its crate.
macro_rules! release {
    ($module:ident { $($item:item)* }) => {
        mod $module {
            $(#[derive(drift_types::GpuStruct)] $item)*
            pub const SOURCE: &str = stringify!($(#[derive(drift_types::GpuStruct)] $item)*);
        }
    };
}

release!(first { pub struct Sky { pub haze: f32, pub glow: f32 } pub struct Idle { pub a: f32 } });
release!(idle_changed { pub struct Sky { pub haze: f32, pub glow: f32 } pub struct Idle { pub b: u32 } });
release!(swapped { pub struct Sky { pub glow: f32, pub haze: f32 } pub struct Idle { pub a: f32 } });

/// A game and its library. So that neither needs wgpu, each includes only the part of its generated
/// Rust that is about records, and finds drift-types where that would find it.
struct Workspace {
    folder: tempfile::TempDir,
    /// What the library's `drift.toml` starts with.
    rust_path: &'static str,
    /// How the library's root declares its module of records.
    exports: &'static str,
}

impl Workspace {
    fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        // A file system's own clock may be too coarse for cargo to see the change.
        let file = std::fs::File::options().write(true).open(path).unwrap();
        file.set_modified(std::time::SystemTime::now()).unwrap();
    }

    fn write_crate(&self, name: &str, dependencies: &str, code: &str, output: impl Fn() -> Output) {
        let cargo_toml = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n\
             drift-types.path = '{CHECKOUT}/drift-types'\n{dependencies}"
        );
        self.write(&format!("{name}/Cargo.toml"), &cargo_toml);
        let output = output();
        let about_records = output
            .rust()
            .split("\n\n")
            .filter(|item| item.contains("__RECORDS") || item.contains("const _: ()"));
        let checks = Vec::from_iter(about_records).join("\n");
        let root =
            "#![deny(warnings)] extern crate self as drift_runtime; pub use drift_types as types;";
        self.write(
            &format!("{name}/src/lib.rs"),
            &format!("{root} {code} pub mod shaders {{\n{checks}\n}}"),
        );
    }

    fn release<Sky: Record, Idle: Record>(&self, source: &str) {
        self.write(
            "sky-lib/drift.toml",
            &format!("{}\nrecords = {{ module = 'sky::gpu', file = 'gpu.wgsl' }}", self.rust_path),
        );
        self.write("sky-lib/src/gpu.rs", source);
        let build = Build::new().manifest(self.folder.path().join("sky-lib"));
        let build = build.record_at::<Sky>("crate::gpu::Sky").record_at::<Idle>("crate::gpu::Idle");
        build.write_records().unwrap();
        self.write_crate("sky-lib", "", self.exports, || build.compile().unwrap());
    }

    fn build_game(&self) {
        self.write(
            "game/drift.toml",
            "libraries.sky-lib.path = '../sky-lib'\nshaders.main.source = 'main.wgsl'",
        );
        let code = "@group(0) @binding(0) var<uniform> it: sky::gpu::Sky;\n@fragment fn main() { _ = it.haze; }";
        self.write("game/main.wgsl", code);
        let build = Build::new().manifest(self.folder.path().join("game"));
        self.write_crate("game", "sky-lib.path = '../sky-lib'", "", || build.compile().unwrap());
    }

    fn check(&self) -> Result<(), String> {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo.current_dir(self.folder.path()).args(["check", "--quiet", "--package", "game"]);
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("library-records");
        let output = cargo.env("CARGO_TARGET_DIR", target).output().unwrap();
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&output.stderr).into())
        }
    }
}

#[test]
fn swapping_two_fields_of_a_librarys_record_stops_the_game_from_compiling() {
    let private = "#[allow(dead_code)] mod gpu;";
    for (rust_path, exports, is_checked) in [
        ("rust_path = 'sky_lib::shaders'", private, true),
        ("", "pub mod gpu;", true),
        ("", "mod gpu; pub use gpu::{Idle, Sky};", true),
        ("", private, false),
    ] {
        let it = Workspace { folder: tempfile::tempdir().unwrap(), rust_path, exports };
        it.write("Cargo.toml", "[workspace]\nmembers = ['game', 'sky-lib']\nresolver = '3'");
        it.write("Cargo.lock", include_str!("../../Cargo.lock"));
        it.release::<first::Sky, first::Idle>(first::SOURCE);
        it.build_game();
        it.release::<idle_changed::Sky, idle_changed::Idle>(idle_changed::SOURCE);
        it.check().unwrap_or_else(|said| panic!("the game does not use `Idle`:\n{said}"));

        it.release::<swapped::Sky, swapped::Idle>(swapped::SOURCE);
        let said = it.check().err().unwrap_or_default();
        let blames_sky =
            said.contains("`sky::gpu::Sky` is not the record that the shaders were built with");
        assert_eq!([blames_sky, !said.is_empty()], [is_checked; 2], "{exports}\n{said}");
        it.build_game();
        it.check().unwrap_or_else(|said| panic!("{said}"));
    }
}
