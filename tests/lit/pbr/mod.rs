//! The `pbr` shaders, and the frame about them.

mod alpha;
mod bad_data;
mod environment;
mod frame;
mod lights;
mod maps;
mod static_draws;
pub mod studio;
mod surface;
pub mod variants;
mod vertex_data;
