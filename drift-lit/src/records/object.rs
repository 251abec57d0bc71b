//! The records of a material and of a draw.

use super::vertex::Style;
use drift_types::GpuStruct;
use drift_types::glam::{Affine3A, Vec2, Vec3, Vec4};

/// The most layers of a material.
pub const MAX_LAYERS: usize = 5;
/// The most joints of a skin.
pub const MAX_JOINTS: usize = 256;
/// The most morph targets of a mesh.
pub const MAX_MORPH_TARGETS: usize = 64;

/// The factors that go with one slice of a material's maps.
#[derive(Clone, Copy, Debug, PartialEq, GpuStruct)]
pub struct Layer {
    /// Multiplies the albedo map. Linear.
    pub color: Vec3,
    /// How often the maps repeat in a unit of UV, or in a metre under world UVs.
    pub repeat: f32,
    /// Multiplies the green of the ORM map. From 0 to 1.
    pub roughness: f32,
    /// Multiplies the blue of the ORM map. From 0 to 1.
    pub metallic: f32,
    /// Multiplies the normal map's tilt.
    pub normal_scale: f32,
}

impl Layer {
    /// White, fairly rough and not a metal.
    pub const DEFAULT: Self =
        Self { color: Vec3::ONE, repeat: 1.0, roughness: 0.8, metallic: 0.0, normal_scale: 1.0 };
}

impl Default for Layer {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A material's uniform.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
#[non_exhaustive]
pub struct Material {
    /// The base layer, then those that are laid over it.
    pub layers: [Layer; MAX_LAYERS],
    /// Multiplies the emissive map.
    pub emissive: Vec3,
    /// The layer that glows.
    pub emissive_layer: u32,
    /// The scale and bias of the second UV.
    pub lightmap_region: Vec4,
    /// The direction of the anisotropy in tangent space.
    pub grain: Vec2,
    /// The strength of the anisotropy.
    pub anisotropy: f32,
    /// How many layers there are.
    pub layer_count: u32,
    /// Whether world UVs use three planes rather than one.
    pub triplanar: bool,
    /// The exponent of the triplanar blend.
    pub sharpness: f32,
    /// The alpha below which there is a hole.
    pub cutoff: f32,
    /// What a surface that is not a metal reflects head on.
    pub reflectance: f32,
    /// The share of light from behind that comes through.
    pub transmission: f32,
}

/// The radiance around an object, as second-order spherical harmonics.
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct)]
pub struct Harmonics {
    /// Linear RGB on the real basis: 1; y, z, x; xy, yz, 3z² - 1, xz, x² - y².
    pub coefficients: [Vec3; 9],
}

/// An object's uniform.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
#[non_exhaustive]
pub struct Draw {
    /// From the object's space to the world.
    pub transform: Affine3A,
    /// Its style, unless it has instances.
    pub style: Style,
    /// Its own ambient light.
    pub ambient: Harmonics,
    /// The weights of the morph targets, four to an element.
    pub morph_weights: [Vec4; MAX_MORPH_TARGETS / 4],
    /// How many morph targets there are.
    pub morph_count: u32,
    /// How many vertices each morph target has.
    pub vertex_count: u32,
    /// The rate of its clip.
    pub frames_per_second: f32,
}

/// The pose of a skin.
#[derive(Clone, Debug, GpuStruct)]
#[gpu(uniform)]
pub struct Joints {
    /// From the mesh's space to the object's, for each joint.
    pub matrices: [Affine3A; MAX_JOINTS],
}

impl Joints {
    /// Every joint where it was bound.
    pub const REST: Self = Self { matrices: [Affine3A::IDENTITY; MAX_JOINTS] };
}
