//! The entry points, bindings and needs of valid WGSL. This is the only part that uses naga.

mod needs;
mod reflection;
mod reflector;
mod text;

pub use needs::least_capabilities;
pub use reflection::{MemberLayout, Reflection, StructLayout, TypeLayout};
pub use reflector::Reflector;
pub use text::{Interface, reflect_text};
