//! Loads `.glb` and `.gltf` files into a [scene](crate::scene). It needs the cargo feature `gltf`.
//!
//! [`load`] does it in one call. To place a file many times, keep its [`Model`]. A bad file is an error
//! that names the part at fault, such as `accessors[3]`. `docs/lit/gltf.md` in drift's repository is the
//! manual.

mod accessors;
mod animations;
mod file;
mod materials;
mod meshes;
mod model;
mod nodes;
mod pictures;
mod shading;

pub use model::{Model, Placed, load};
