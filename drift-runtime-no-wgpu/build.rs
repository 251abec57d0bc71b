//! Compiles the part of drift-runtime's source that needs no wgpu.

fn main() -> std::io::Result<()> {
    drift_mirror::copy_source("without_wgpu.rs")
}
