//! The composer's part of the limits that `docs/limits.md` states. Each bounds some recursion, in
//! drift or in naga, or the memory that one input can ask for.

/// Modules in one chain of imports.
pub const IMPORT_DEPTH: usize = 256;
/// Declarations in one chain of uses.
pub const USE_DEPTH: usize = 2_048;
/// Conditional blocks inside each other.
pub const IF_NESTING: usize = 256;
/// Parentheses and `!` inside each other in one condition, or braces in one import.
pub const CONDITION_NESTING: usize = 128;
/// Braces inside each other. WGSL and naga set this one.
pub const BRACE_NESTING: usize = 127;
/// Parentheses, square brackets and template lists inside each other. naga's parser gives up
/// soon after.
pub const BRACKET_NESTING: usize = 190;
/// Operators in one expression, or `else if`s in one statement.
pub const CHAIN_LENGTH: usize = 2_048;
/// Values in a constant that its author has not written out in full. naga writes each out, and each
/// line can double their number.
pub const CONSTANT_VALUES: u64 = 1 << 18;
/// Bind groups of one shader. No device has more than 8.
pub const BIND_GROUPS: u32 = 64;
/// Members of a struct, with those of the structs in it, for its layout to reach the generated
/// Rust. Nesting can double their number at each level.
pub const REFLECTED_MEMBERS: usize = 4_096;
