//! What the shaders read. Each type here is also in the WGSL module `drift_lit::records`.
//!
//! The types of the crate's root fill these in. Use them yourself with a module that you import
//! into a shader of your own. The WGSL module also has the records of the library's own passes, such
//! as `ClothStep` and `Grading`. Those are not here, and may change.

// drift-lit-prebuild compiles this folder too, so nothing in it may name the rest of the crate.

mod cloth;
mod lights;
mod object;
mod particles;
mod pbr;
mod vertex;
mod view;
mod virtual_shadows;

pub use cloth::*;
pub use lights::*;
pub use object::*;
pub use particles::*;
pub use pbr::*;
pub use vertex::*;
pub use view::*;
pub use virtual_shadows::*;
