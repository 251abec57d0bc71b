//! A shading library for wgpu, built on drift: lights, shadows, materials and animation.
//!
//! A [`View`] holds a camera and its lights. An [`Object`] is a [`Mesh`] with a [`Material`]. Each
//! knows the features that it needs, and together they give the key of a pipeline:
//!
//! ```
//! use drift_lit::shaders::LitKey;
//! use drift_lit::{Error, Object, View};
//! use drift_runtime::{RenderPipelines, wgpu};
//!
//! fn draw(
//!     pass: &mut wgpu::RenderPass<'_>,
//!     pipelines: &RenderPipelines<LitKey>,
//!     view: &View,
//!     objects: &[Object],
//! ) -> Result<(), Error> {
//!     view.bind(pass);
//!     for object in objects {
//!         if let Some(pick) = pipelines.get(object.key(view.key()))?.ready() {
//!             pick.bind(pass);
//!             object.draw(pass);
//!         }
//!     }
//!     Ok(())
//! }
//! ```
//!
//! A [`Painter`] draws the same objects with the `pbr` shaders, which add an [`Environment`],
//! [`LocalLight`]s, blending and [surfaces of your own](SurfaceShaders).
//!
//! The cargo features `scene` and `gltf` add modules of those names: a tree of nodes that one call draws,
//! and a loader for it.
//!
//! World space has y up and is in metres. Colours are linear. The shaders are prebuilt, so this
//! crate compiles no shader compiler. `docs/lit.md` in drift's repository is the manual.

#[macro_use]
mod setters;

mod attachments;
mod backdrop;
mod bloom;
mod capture;
mod check;
mod clip;
mod cloth;
mod context;
mod crossfade;
mod error;
mod frame;
mod glass_shadows;
#[cfg(feature = "gltf")]
pub mod gltf;
mod gpu;
mod hdr;
mod instances;
#[cfg(feature = "ktx2")]
mod ktx;
mod lighting;
mod lights;
mod map;
mod map_levels;
mod material;
mod material_options;
mod mesh;
mod object;
mod overlay;
mod painter;
mod particle_pass;
mod particles;
pub mod records;
#[cfg(feature = "scene")]
pub mod scene;
pub mod shaders;
mod shadow;
mod shadow_settings;
mod state;
mod static_draws;
mod style;
mod substance;
mod subsurface;
mod surface_shaders;
mod target;
mod vertex_data;
mod view;
mod virtual_shadows;

pub use backdrop::Backdrop;
pub use bloom::Bloom;
pub use capture::Capture;
pub use clip::{BonePose, Clip, ClipDescriptor};
pub use cloth::{Cloth, ClothDescriptor, Surroundings};
pub use context::Context;
pub use crossfade::Crossfade;
pub use error::Error;
pub use frame::{Camera, Frame, Sun};
pub use hdr::{HdrTarget, Resolve};
pub use instances::Instances;
pub use lighting::Lighting;
pub use lights::area::{AreaLight, BarnDoors};
pub use lights::environment::Environment;
pub use lights::lightmap::{Lightmap, LightmapTexel};
pub use lights::local::{Cone, LocalLight};
pub use lights::volume::{LightVolume, LightVolumeDescriptor};
pub use map::{Encoding, MapDescriptor};
pub use map_levels::MapLevels;
pub use material::{Mapping, Material, MaterialDescriptor, Shading};
pub use material_options::{
    AlphaMode, MapOptions, MapPlacement, MaterialOptions, Reflectivity, UvSet,
};
pub use mesh::{Mesh, MeshDescriptor, MorphVertex};
pub use object::Object;
pub use overlay::{Overlay, OverlayStyle};
pub use painter::Painter;
pub use particles::{ParticleOptions, ParticlePool, Particles};
pub use records::{
    Collider, Falloff, Harmonics, Layer, MeshVertex, Mover, Particle, PointLight, ShadowLayer,
    SkinVertex, Sky, ToneMap,
};
pub use shadow::{Sphere, SunShadows};
pub use shadow_settings::VirtualShadowSettings;
pub use state::{mesh_state, shadow_state, sky_state};
pub use static_draws::{NotStatic, StaticDraw, StaticDraws};
pub use style::Style;
pub use substance::{Eye, Glass, Hair, Substance, Subsurface};
pub use surface_shaders::SurfaceShaders;
pub use target::{HDR_FORMAT, SHADOW_FORMAT, TargetFormats};
pub use vertex_data::VertexData;
pub use view::{ShadowTile, View};
pub use virtual_shadows::{ShadowPage, VirtualShadowStats, VirtualShadows};
