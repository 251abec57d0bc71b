//! Compiles drift-lit's source against the runtime for wgpu 30.

fn main() -> std::io::Result<()> {
    drift_mirror::copy_source("lib.rs")
}
