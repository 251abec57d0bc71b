//! The limits that `docs/limits.md` states. Each keeps some recursion, in drift or in naga, well
//! inside [`STACK_BYTES`], or bounds the memory that one input can ask for.

/// Bytes in one manifest or module.
pub(crate) const FILE_BYTES: u64 = 8 << 20;
/// Files under the include folders.
pub(crate) const MODULES: usize = 20_000;
/// Modules in one chain of imports.
pub(crate) const IMPORT_DEPTH: usize = 256;
/// Paths of imports between the modules that replace one virtual function. naga_oil walks each.
pub(crate) const REPLACEMENT_PATHS: usize = 4_096;
/// Declarations in one chain of uses.
pub(crate) const USE_DEPTH: usize = 2_048;
/// `#if` blocks inside each other.
pub(crate) const IF_NESTING: usize = 256;
/// Parentheses and `!` inside each other in one condition, or braces in one `#import`.
pub(crate) const CONDITION_NESTING: usize = 128;
/// Braces inside each other. WGSL and naga set this one.
pub(crate) const BRACE_NESTING: usize = 127;
/// Parentheses, square brackets and template lists inside each other. naga's parser gives up
/// soon after.
pub(crate) const BRACKET_NESTING: usize = 190;
/// Operators in one expression, or `else if`s in one statement.
pub(crate) const CHAIN_LENGTH: usize = 2_048;
/// The highest that `max_variants` may be set.
pub(crate) const VARIANTS: u64 = 1 << 20;
/// Features of one shader.
pub(crate) const FEATURES: usize = 128;
/// Values of one feature.
pub(crate) const FEATURE_VALUES: usize = 1_024;
/// Steps in the search for the combinations that the rules allow.
pub(crate) const RULE_STEPS: usize = 20_000_000;
/// Bind groups of one shader. No device has more than 8.
pub(crate) const BIND_GROUPS: u32 = 64;
/// Members of a struct, with those of the structs in it, for its layout to reach the generated
/// Rust. Nesting can double their number at each level.
pub(crate) const REFLECTED_MEMBERS: usize = 4_096;
/// Libraries in one chain of manifests.
pub(crate) const LIBRARY_DEPTH: usize = 32;

/// The stack of each thread that compiles. Only the pages that are touched take memory.
pub(crate) const STACK_BYTES: usize =
    if cfg!(target_pointer_width = "64") { 256 << 20 } else { 64 << 20 };
