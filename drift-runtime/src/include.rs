//! The macro that brings generated Rust into a crate.

/// Includes the Rust that `drift_shaders::Build` wrote from the build script. Give it a module of
/// its own: `mod shaders { drift_runtime::include_shaders!(); }`.
#[macro_export]
macro_rules! include_shaders {
    () => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "`include_shaders!` needs a build script that runs drift"),
            "/shaders.rs"
        ));
    };
}
