//! The build's part of the limits that `docs/limits.md` states. The composer has the rest.

/// Bytes in one manifest or module.
pub(crate) const FILE_BYTES: u64 = 8 << 20;
/// Files under the include folders.
pub(crate) const MODULES: usize = 20_000;
/// The highest that `max_variants` may be set.
pub(crate) const VARIANTS: u64 = 1 << 20;
/// Features of one shader.
pub(crate) const FEATURES: usize = 128;
/// Values of one feature.
pub(crate) const FEATURE_VALUES: usize = 1_024;
/// Steps in the search for the combinations that the rules allow.
pub(crate) const RULE_STEPS: usize = 20_000_000;
/// Paths of imports from the root of a shader that naga_oil composes. It walks each.
#[cfg(feature = "naga-oil")]
pub(crate) const NAGA_OIL_IMPORT_PATHS: u64 = 100_000;
/// WESL packages of one build.
pub(crate) const PACKAGES: usize = 1_024;
/// Libraries in one chain of manifests.
pub(crate) const LIBRARY_DEPTH: usize = 32;

/// The stack of each thread that compiles, which the limits keep all recursion well inside. Only
/// the pages that are touched take memory.
pub(crate) const STACK_BYTES: usize =
    if cfg!(target_pointer_width = "64") { 256 << 20 } else { 64 << 20 };
/// Keys that the build chooses to check of an on-demand shader.
pub(crate) const CHECKED_KEYS: usize = 4_096;
/// Combinations of `strength` feature values of an on-demand shader.
pub(crate) const COMBINATIONS: u64 = 20_000_000;
/// The highest that `strength` may be set.
pub(crate) const STRENGTH: u32 = 6;
