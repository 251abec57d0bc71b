//! The rules of WGSL that browsers enforce and naga does not, other than uniformity.
//!
//! Those that need no types read a declaration's tree. The others read naga's IR.
//! `tests/compose/browsers.txt` has a case on each side of every rule, and `scripts/tint` holds those
//! to Chrome's compiler.

mod aliases;
mod arguments;
mod exits;
mod lowered;
mod operators;
mod workgroup_size;
mod written;

pub(super) use lowered::lowered_faults;
pub(super) use workgroup_size::mixed_workgroup_size;
pub(super) use written::written_faults;
