//! From one file and a key to its live declarations.
//!
//! A file is read once into a [`Document`]: runs of code between conditions, whichever dialect
//! it is in. For a key,
//! `configure` gives the tokens that are live, and `Declaration::new` folds, scopes and prints
//! each distinct item among them.

mod branches;
mod classify;
mod comparisons;
mod condition;
mod configure;
mod declaration;
mod directives;
mod document;
mod evaluate;
mod fold;
mod generated;
mod guards;
mod module;
mod switches;
mod value;
mod wesl;

pub use branches::{Branch, Branches, WrittenImport};
pub use classify::DeclarationKind;
pub use comparisons::values_never_taken;
pub use condition::{Condition, Operand, Test};
pub(crate) use configure::{Environment, configure};
pub(crate) use declaration::Constants;
pub use declaration::{Declaration, Filled, Hole};
pub use directives::DIRECTIVES;
pub(crate) use document::{Brings, Import};
pub use document::{CONSTANTS, Dialect, Document};
pub(crate) use evaluate::{Scalar, constant_value};
pub(crate) use generated::GENERATED_MODULE;
pub use generated::{STAND_IN_PLACEHOLDER, generated_module, literal, with_stand_in_group};
pub use guards::Guarded;
pub(crate) use module::join_path;
pub use module::{Module, ModuleFile, PackageId};
pub use switches::{Choice, Switches, Symbol};
pub use value::{Defines, Value, Words};
