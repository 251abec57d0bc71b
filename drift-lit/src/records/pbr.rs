//! The records that `pbr` reads besides those of `lit`, and those of the resolve.
//!
//! Users' tables hold these layouts, so each uniform ends in reserved room in place of growing.

use super::lights::{MAX_AREA_LIGHTS, PointLight};
use super::view::ToneMap;
use drift_types::GpuStruct;
use drift_types::glam::{Mat4, UVec4, Vec2, Vec3, Vec4};

/// The most local lights.
pub const MAX_LOCAL_LIGHTS: usize = 64;
/// The shadow tiles that local lights and area lights share.
pub const SHADOW_TILES: usize = 32;
/// How many times bloom halves the picture.
pub const BLOOM_LEVELS: usize = 6;

/// A local light.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[non_exhaustive]
pub struct Lamp {
    /// The light before its cone.
    pub point: PointLight,
    /// The unit vector along its cone.
    pub direction: Vec3,
    /// The cone lets out the square of `saturate(cosine * cone_scale + cone_offset)`.
    pub cone_scale: f32,
    /// See `cone_scale`.
    pub cone_offset: f32,
    /// The first of its tiles.
    pub first_tile: u32,
    /// 0 with no shadow, 1 for a spot and 6 for a point.
    pub tile_count: u32,
}

/// A square of the shadow map that holds one perspective view.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[non_exhaustive]
pub struct Tile {
    /// The light matrix.
    pub clip_from_world: Mat4,
    /// The UV of its top left corner.
    pub corner: Vec2,
    /// Its side, in UV.
    pub size: f32,
    /// The side of a texel, in UV.
    pub texel: f32,
    /// The metres across a texel, one metre from the light.
    pub spread: f32,
    /// Its layer of the map.
    pub layer: u32,
}

/// What `pbr` adds to the uniform of a pass.
#[derive(Clone, Debug, GpuStruct)]
#[gpu(uniform)]
#[non_exhaustive]
pub struct PbrView {
    /// The cosine and the sine of the environment's turn about y.
    pub turn: Vec2,
    /// The share and the gain of reflections.
    pub reflectivity: Vec2,
    /// Multiplies the environment.
    pub environment_intensity: f32,
    /// Whether the sky is the environment.
    pub shows_environment: bool,
    /// The roughness at which the sky shows it.
    pub sky_blur: f32,
    /// How many local lights there are.
    pub lamp_count: u32,
    /// Whether there is a second block of froxels.
    pub is_binned: bool,
    /// One more than the tile of each area light, or 0, four to an element.
    pub panel_tiles: [UVec4; MAX_AREA_LIGHTS / 4],
    /// The local lights.
    pub lamps: [Lamp; MAX_LOCAL_LIGHTS],
    /// The shadow tiles.
    pub tiles: [Tile; SHADOW_TILES],
    /// Zero.
    pub reserved: [Vec4; 16],
}

impl Default for PbrView {
    fn default() -> Self {
        Self {
            turn: Vec2::X,
            reflectivity: Vec2::ONE,
            environment_intensity: 0.0,
            shows_environment: false,
            sky_blur: 0.0,
            lamp_count: 0,
            is_binned: false,
            panel_tiles: Default::default(),
            lamps: [Lamp::default(); MAX_LOCAL_LIGHTS],
            tiles: Default::default(),
            reserved: Default::default(),
        }
    }
}

/// Where one map is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct)]
#[non_exhaustive]
pub struct Placement {
    /// The two columns of the rotation times the scale.
    pub axes: Vec4,
    /// Added after that.
    pub offset: Vec2,
    /// Whether it starts from the second UV.
    pub is_second_uv: bool,
}

/// What `pbr` adds to a material's uniform.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
#[non_exhaustive]
pub struct PbrMaterial {
    /// Of the albedo map.
    pub albedo: Placement,
    /// Of the normal map.
    pub normal: Placement,
    /// Of the ORM map.
    pub orm: Placement,
    /// Of the ORM map's red, with `has_own_occlusion`.
    pub occlusion: Placement,
    /// Of the emissive map.
    pub emissive: Placement,
    /// The share and the gain of reflections, with `has_reflectivity`.
    pub reflectivity: Vec2,
    /// Whether it overrides the frame's reflectivity.
    pub has_reflectivity: bool,
    /// Whether occlusion is read apart from roughness and metalness.
    pub has_own_occlusion: bool,
    /// Multiplies the albedo map's alpha.
    pub alpha: f32,
    /// Under `ALPHA`, whether its light is added to what is behind it.
    pub is_added: bool,
    /// Under `ALPHA`, whether its alpha becomes coverage.
    pub is_covering: bool,
    /// Whether only its front is drawn.
    pub is_one_sided: bool,
    /// What it reflects head on, where it is not a metal.
    pub reflectance: f32,
    /// The share of glass's albedo that lets light through. It is 0 for anything else.
    pub glass_transmission: f32,
    /// Glass's index of refraction. It is 0 for anything else.
    pub glass_index: f32,
    /// The metres that a ray travels in glass.
    pub glass_thickness: f32,
    /// How blurred what is behind glass is.
    pub glass_frost: f32,
    /// For `HAIR`: whether a map gives the strands' direction.
    pub has_flow_map: bool,
    /// Otherwise that direction, in tangent space.
    pub strand: Vec2,
    /// For the blur of skin: the metres of each channel's profile.
    pub distances: Vec3,
    /// For `SKIN`: how far light reaches past the terminator.
    pub wrap: f32,
    /// For `EYE`: the unit vector along which it looks, in the mesh's space.
    pub eye_axis: Vec3,
    /// How far the iris is below the top of the cornea.
    pub iris_depth: f32,
    /// The UV of the pupil.
    pub iris_center: Vec2,
    /// The iris's radius in UV.
    pub iris_radius: f32,
    /// A whole number from 1 to 255, by which the blur tells one skin from another.
    pub serial: f32,
    /// Zero.
    pub reserved: [Vec4; 8],
}

/// The uniform of an overlay.
// The Rust that drift generates for a user's surface names this and `VertexPart`, so both must stay.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
#[non_exhaustive]
pub struct OverlayColor {
    /// Multiplies its map.
    pub color: Vec3,
    /// Multiplies its map's alpha.
    pub opacity: f32,
    /// Added to the UV.
    pub offset: Vec2,
    /// Multiplies the UV first.
    pub repeat: f32,
    /// How much it keeps to the edges.
    pub rim: f32,
    /// How thin those are.
    pub rim_power: f32,
    /// Zero.
    pub reserved: [Vec4; 4],
}

/// The bit that says that a mesh has one kind of vertex data.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GpuStruct)]
#[non_exhaustive]
pub enum VertexPart {
    /// A colour.
    Color = 1,
    /// A second UV.
    SecondUv = 2,
    /// Joints five to eight.
    Joints = 4,
}

/// The uniform of `bloom` and `resolve`.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
pub(crate) struct Grading {
    /// The tint of each level of bloom.
    pub tints: [Vec3; BLOOM_LEVELS],
    /// The brightness from which a pixel blooms.
    pub threshold: f32,
    /// The brightness over which its share rises to 1, or 0 for no ramp.
    pub ramp: f32,
    /// Multiplies the bloom.
    pub intensity: f32,
    /// Multiplies the light before tone mapping.
    pub exposure: f32,
    /// The curve of the tone mapping.
    pub tone_map: ToneMap,
    /// Zero.
    pub reserved: [Vec4; 4],
}
