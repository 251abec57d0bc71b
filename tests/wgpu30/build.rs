//! Lets the tests see what they see in their own package, and which wgpu they are on.

fn main() {
    println!("cargo::rustc-env=CARGO_MANIFEST_DIR={}/../..", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-check-cfg=cfg(wgpu_30)");
    println!("cargo::rustc-cfg=wgpu_30");
    println!("cargo::rerun-if-changed=build.rs");
}
