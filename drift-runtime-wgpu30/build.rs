//! Compiles drift-runtime's source for wgpu 30.

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-cfg=wgpu_30");
    drift_mirror::copy_source("lib.rs")
}
