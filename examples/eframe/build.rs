//! Builds and checks every variant of the shaders in drift.toml.

fn main() -> std::process::ExitCode {
    drift_shaders::Build::new().run()
}
