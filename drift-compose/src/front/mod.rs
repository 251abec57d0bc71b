//! From one file and a key to its live declarations.
//!
//! A file is read once into a [`Document`]: runs of code between conditions. For a key,
//! [`configure`] gives the tokens that are live, and [`Declaration::new`] folds, scopes and prints
//! each distinct item among them.

mod classify;
mod condition;
mod configure;
mod declaration;
mod directives;
mod document;
mod evaluate;
mod fold;
mod generated;
mod module;
mod switches;
mod value;

pub use classify::DeclarationKind;
pub use condition::{Condition, Test};
pub(crate) use configure::{Environment, configure};
pub use declaration::{Declaration, Filled, Hole};
pub use document::Document;
pub(crate) use document::Import;
pub(crate) use generated::GENERATED_MODULE;
pub use generated::{STAND_IN_PLACEHOLDER, generated_module, literal};
pub use module::{Module, ModuleFile};
pub use switches::{Choice, Switches, Symbol};
pub use value::{Defines, Value};
