//! A tree of nodes, and a renderer that draws all of it in one call. It needs the cargo feature `scene`.
//!
//! A [`Scene`] holds meshes, instances, sprites, lights and cameras. A [`Renderer`] culls it, orders it,
//! and draws its shadows and its picture. `docs/lit/scene.md` in drift's repository is the manual.

mod animation;
mod bounds;
mod building;
mod bvh;
mod capturing;
mod changes;
mod cloth;
mod content;
mod culling;
mod editing;
mod frustum;
mod geometry;
mod graph;
mod index;
mod lights;
mod node;
mod options;
mod packing;
mod passes;
mod picking;
mod ray;
mod records;
mod renderer;
mod shape;
mod shot;
mod store;
mod update;

pub use animation::{Animation, Channel, Interpolation, Keys};
pub use bounds::Bounds;
pub use capturing::CaptureRenderer;
pub use lights::{Light, Projection};
pub use node::{Node, Transform};
pub use options::MeshOptions;
pub use picking::{Hit, Query, SurfaceHit};
pub use ray::Ray;
pub use records::{RecordShader, Records};
pub use renderer::{Renderer, Stages};
pub use shape::Shape;
pub use shot::{Drawn, Shot};
pub use store::Scene;
