//! Render states for the library's shaders.

use crate::records::{BoneVertex, LightmapVertex, MeshVertex, Pose, SkinVertex, Style};
use crate::shadow::SHADOW_FORMAT;
use drift_runtime::RenderEncoder;
use drift_runtime::{RenderState, wgpu};

/// The vertex buffers, in the order of [`mesh_state`].
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Mesh,
    Bone,
    Skin,
    Lightmap,
    Pose,
    Style,
}

impl Slot {
    pub fn set<'e>(self, encoder: &mut impl RenderEncoder<'e>, buffer: Option<&wgpu::Buffer>) {
        encoder.set_vertex_buffer(self as u32, buffer.map(|buffer| buffer.slice(..)));
    }
}

/// A state with the vertex buffers that [`Object::draw`](crate::Object::draw) sets. Add your target
/// and depth test. It culls no faces, which suits leaves and mirrored instances.
pub fn mesh_state(name: impl Into<String>) -> RenderState {
    RenderState::new(name)
        .with_vertex_buffer::<MeshVertex>()
        .with_vertex_buffer::<BoneVertex>()
        .with_vertex_buffer::<SkinVertex>()
        .with_vertex_buffer::<LightmapVertex>()
        .with_vertex_buffer::<Pose>()
        .with_vertex_buffer::<Style>()
}

/// The whole state of the `depth` shader in a [shadow pass](crate::View::shadow_pass).
pub fn shadow_state() -> RenderState {
    mesh_state("shadow").with_depth(SHADOW_FORMAT, wgpu::CompareFunction::Less)
}

/// A state for the `sky` shader that leaves a depth buffer of this format alone. Add your target.
/// Draw three vertices, before anything else.
pub fn sky_state(depth: wgpu::TextureFormat) -> RenderState {
    RenderState::new("sky").with_depth_stencil(wgpu::DepthStencilState {
        format: depth,
        depth_write_enabled: Some(false),
        depth_compare: Some(wgpu::CompareFunction::Always),
        stencil: wgpu::StencilState::default(),
        bias: wgpu::DepthBiasState::default(),
    })
}
