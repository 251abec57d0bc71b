//! Builds and checks every variant of the shaders in drift.toml.

#[allow(dead_code)]
#[path = "src/gpu/mod.rs"]
mod gpu;

fn main() -> std::process::ExitCode {
    drift_shaders::Build::new().record::<gpu::Sky>().run()
}
