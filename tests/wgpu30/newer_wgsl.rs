//! WGSL that the build's naga accepts, and wgpu 30's does not.

#[path = "../support/mod.rs"]
mod support;

use drift_runtime::{Compiler, ComputeState, Table};

#[test]
fn the_error_gives_the_line_and_both_versions() {
    let folder = tempfile::tempdir().unwrap();
    let source = "enable wgpu_f64;\n@compute @workgroup_size(1) fn main() { var x = 1lf; }";
    std::fs::write(folder.path().join("main.wgsl"), source).unwrap();
    std::fs::write(folder.path().join("drift.toml"), "shaders.main.source = 'main.wgsl'").unwrap();
    let built = drift_shaders::Build::new().manifest(folder.path()).compile().unwrap();
    let shader = Table::from_bytes(built.table_bytes()).unwrap().shader("main").unwrap();

    let adapter = support::Gpu::open(wgpu::Backends::NOOP, Default::default()).adapter;
    let required_features = wgpu::Features::SHADER_F64;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, _queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let pipelines = Compiler::new(&adapter, &device).compute(&shader, ComputeState::default());
    let error = pipelines.wait(Default::default()).unwrap_err().to_string();
    for words in ["shader `main`", "enable wgpu_f64;", "runs wgpu 30", "naga of wgpu 31"] {
        assert!(error.contains(words), "no `{words}` in:\n{error}");
    }
}
