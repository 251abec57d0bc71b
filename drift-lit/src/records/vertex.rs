//! The records in vertex buffers.

use drift_types::glam::{Affine3A, Vec2, Vec3, Vec4};
use drift_types::{GpuStruct, Vertex};

/// What every vertex has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Vertex)]
pub struct MeshVertex {
    /// In the mesh's own space.
    pub position: Vec3,
    /// It need not be of unit length.
    pub normal: Vec3,
    /// Along increasing u, with the sign of the bitangent in `w`, as in glTF. It may be zero where
    /// there is no anisotropy, and no normal map at the mesh's UVs.
    pub tangent: Vec4,
    /// Where maps are read.
    pub uv: Vec2,
}

/// The bone of a clip that a vertex follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Vertex)]
#[vertex(location = MeshVertex::NEXT_LOCATION)]
pub struct BoneVertex {
    /// Its index in the clip.
    pub bone: u32,
}

/// The four joints that a vertex follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Vertex)]
#[vertex(location = BoneVertex::NEXT_LOCATION)]
pub struct SkinVertex {
    /// Their indices.
    pub joints: [u8; 4],
    /// The pull of each. The shader divides them by their sum.
    pub weights: Vec4,
}

/// A vertex's place on a lightmap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Vertex)]
#[vertex(location = SkinVertex::NEXT_LOCATION)]
pub struct LightmapVertex {
    /// The second UV.
    pub uv: Vec2,
}

/// Where an instance is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Vertex)]
#[vertex(instance, location = LightmapVertex::NEXT_LOCATION)]
pub struct Pose {
    /// From the mesh's space to the object's.
    pub matrix: Affine3A,
}

/// How an instance looks, or an object that has no instances. It ends at the last of the 16
/// locations that every device has.
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct, Vertex)]
#[vertex(instance, storage, location = Pose::NEXT_LOCATION)]
pub struct Style {
    /// The tint, and the opacity in `w`.
    pub color: Vec4,
    /// The scale and the bias of the second UV, or zero for the material's.
    pub lightmap_region: Vec4,
    /// The phase and the rate at which it plays the clip.
    pub clock: Vec2,
    /// Whether it keeps the pixels that the opacity would drop.
    pub complement: bool,
}
