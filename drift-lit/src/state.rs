//! Render states for the library's shaders.

use crate::records::{BoneVertex, LightmapVertex, MeshVertex, Pose, SkinVertex, Style};
use crate::target::{SHADOW_FORMAT, TargetFormats};
use drift_runtime::wgpu::{self, CompareFunction};
use drift_runtime::{RenderEncoder, RenderState};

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
    RenderState::new("sky").with_depth_stencil(ignoring_depth(depth))
}

/// Neither tests nor writes a depth buffer of this format.
pub(crate) fn ignoring_depth(format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(false),
        depth_compare: Some(wgpu::CompareFunction::Always),
        stencil: wgpu::StencilState::default(),
        bias: wgpu::DepthBiasState::default(),
    }
}

/// A state with a target's depth buffer and samples. Its name has the formats, since a usage file
/// tells states apart by name alone.
pub(crate) fn in_target(
    start: fn(String) -> RenderState,
    name: &str,
    formats: TargetFormats,
    writes_depth: bool,
) -> RenderState {
    let TargetFormats { color, depth, samples, reversed_depth } = formats;
    let compare = match (reversed_depth, writes_depth) {
        (false, true) => CompareFunction::Less,
        (false, false) => CompareFunction::LessEqual,
        (true, true) => CompareFunction::Greater,
        (true, false) => CompareFunction::GreaterEqual,
    };
    start(format!("{name} {color:?} {depth:?} {compare:?} x{samples}"))
        .with_multisample(wgpu::MultisampleState { count: samples, ..Default::default() })
        .with_depth_stencil(wgpu::DepthStencilState {
            format: depth,
            depth_write_enabled: Some(writes_depth),
            depth_compare: Some(compare),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        })
}
