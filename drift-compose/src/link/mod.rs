//! From a root file and a key to the declarations of that variant.
//!
//! Work is shared at three levels. A configured module is one file under the values of the features
//! that it mentions. A [`LinkedDecl`] is one declaration with all that it reaches. A
//! [`ComposedShader`] is the declarations of one text. Equal ones are made once, so a variant costs
//! only a walk over its declarations.

mod closure;
mod composed;
mod composer;
mod configured;
mod explain;
mod foreign;
mod graph;
mod linked;
mod miss;
mod modules;
mod names;
mod places;
mod replace;
mod resolve;
mod root;
mod session;
mod size;
mod store;
mod walk;
mod wildcards;

pub use composed::{ComposedShader, Directives, Selection};
pub use composer::Composer;
pub use foreign::ForeignText;
pub use linked::{Edge, LinkedDecl, Order, reach};
pub use modules::Modules;
pub use places::Places;
pub use root::{Root, Supplies};
pub use session::Session;
