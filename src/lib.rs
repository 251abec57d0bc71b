//! This package is the `drift` command. Its library has no items: it exists so that the Rust in the
//! manual is compiled as doctests.

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/building.md")]
    mod building {}

    #[doc = include_str!("../docs/migration.md")]
    mod migration {}

    #[doc = include_str!("../docs/records.md")]
    mod records {}

    #[doc = include_str!("../docs/lit/objects.md")]
    mod lit {}

    #[doc = include_str!("../docs/lit/frame.md")]
    mod lit_frame {}
}

/// A buffer of the binding's record compiles.
///
/// ```
/// # mod shaders { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reduce/generated/shaders.rs")); }
/// let _group = None::<&drift_runtime::StorageBuffer<[u32]>>.map(|b| shaders::ReduceGroup0::of(b, b));
/// let _key = shaders::ReduceKey::new().with_element_of::<u32>();
/// ```
///
/// One of another record does not, nor does a type that the feature lacks.
///
/// ```compile_fail,E0080
/// # mod shaders { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reduce/generated/shaders.rs")); }
/// let _group = None::<&drift_runtime::StorageBuffer<[[u32; 2]]>>.map(|b| shaders::ReduceGroup0::of(b, b));
/// ```
///
/// ```compile_fail,E0080
/// # mod shaders { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reduce/generated/shaders.rs")); }
/// let _key = shaders::ReduceKey::new().with_element_of::<[u32; 2]>();
/// ```
#[cfg(doctest)]
mod refused_at_compile_time {}
