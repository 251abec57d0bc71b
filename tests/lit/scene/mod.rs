//! The scene, and drawing it.

mod animation;
mod drawing;
mod manual;
mod picking;
mod records;
pub mod set;
mod shadows;
mod tree;
