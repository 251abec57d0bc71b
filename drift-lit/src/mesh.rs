//! Triangles, and what deforms them.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::records::{BoneVertex, LightmapVertex, MAX_MORPH_TARGETS, MeshVertex, SkinVertex};
use crate::state::Slot;
use crate::vertex_data::VertexData;
use drift_runtime::RenderEncoder;
use drift_runtime::wgpu::{self, BufferUsages, TextureFormat, TextureViewDimension};
use drift_types::glam::{Vec2, Vec3, Vec4};
use drift_types::{GpuType, Vertex};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The widest texture that every device allows.
const MORPH_TEXTURE_WIDTH: usize = 2048;

/// What a morph target adds to one vertex, at a weight of 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MorphVertex {
    /// Added to the position.
    pub position: Vec3,
    /// Added to the normal.
    pub normal: Vec3,
}

/// Describes a [`Mesh`]. Each list after `indices` is empty, or has an entry for each vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshDescriptor<'a> {
    /// The vertices.
    pub vertices: &'a [MeshVertex],
    /// Three for each triangle.
    pub indices: &'a [u32],
    /// The bone of a [`Clip`](crate::Clip) that each vertex follows.
    pub bones: &'a [u32],
    /// The joints that each vertex follows.
    pub skin: &'a [SkinVertex],
    /// Each vertex's place on a lightmap.
    pub lightmap_uvs: &'a [Vec2],
    /// Up to 64 morph targets, each with an entry for each vertex.
    pub morph_targets: &'a [&'a [MorphVertex]],
}

/// A mesh on the device. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
    bones: Option<wgpu::Buffer>,
    skin: Option<wgpu::Buffer>,
    pub(crate) lightmap_uvs: Option<wgpu::Buffer>,
    /// The targets, and then the vertex data.
    pub(crate) morph_targets: Option<wgpu::TextureView>,
    pub(crate) has_vertex_data: bool,
    pub(crate) vertex_count: usize,
    pub(crate) morph_count: usize,
    /// The highest bone, and a vertex that follows it.
    pub(crate) last_bone: Option<(u32, usize)>,
    /// One more than the highest joint with any weight; 0 with no skin.
    pub(crate) joint_count: usize,
    /// If a cloth writes its vertices: whether that cloth's joints mirror it, which turns its winding.
    cloth_is_mirrored: Option<Arc<AtomicBool>>,
}

impl Mesh {
    /// Checks and uploads a mesh.
    pub fn new(context: &Context, mesh: &MeshDescriptor<'_>) -> Result<Self, Error> {
        Self::with_data(context, mesh, &VertexData::default())
    }

    /// As [`Self::new`], with what only the `pbr` shaders read.
    pub fn with_data(
        context: &Context,
        mesh: &MeshDescriptor<'_>,
        data: &VertexData<'_>,
    ) -> Result<Self, Error> {
        Self::upload(context, mesh, data, BufferUsages::VERTEX)
    }

    /// A mesh whose vertices a cloth writes, through `usage`.
    pub(crate) fn of_cloth(
        context: &Context,
        mesh: &MeshDescriptor<'_>,
        usage: BufferUsages,
    ) -> Result<Self, Error> {
        let usage = usage | BufferUsages::VERTEX;
        Ok(Self {
            cloth_is_mirrored: Some(Arc::default()),
            ..Self::upload(context, mesh, &VertexData::default(), usage)?
        })
    }

    pub(crate) fn is_cloth(&self) -> bool {
        self.cloth_is_mirrored.is_some()
    }

    /// Whether its front is the side from which its triangles are clockwise.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.cloth_is_mirrored.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Tells each clone of a cloth's mesh.
    pub(crate) fn set_mirrored(&self, is_mirrored: bool) {
        self.cloth_is_mirrored.iter().for_each(|flag| flag.store(is_mirrored, Ordering::Relaxed));
    }

    fn upload(
        context: &Context,
        mesh: &MeshDescriptor<'_>,
        data: &VertexData<'_>,
        vertex_usage: BufferUsages,
    ) -> Result<Self, Error> {
        mesh.check(data)?;
        let gpu = &context.gpu;
        let optional = |what, bytes: Vec<u8>| {
            (!bytes.is_empty()).then(|| gpu.buffer(what, BufferUsages::VERTEX, &bytes)).transpose()
        };
        let bones = Vec::from_iter(mesh.bones.iter().map(|&bone| BoneVertex { bone }));
        let lightmap_uvs =
            Vec::from_iter(mesh.lightmap_uvs.iter().map(|&uv| LightmapVertex { uv }));
        let pulls = mesh
            .skin
            .iter()
            .chain(data.more_skin)
            .flat_map(|vertex| vertex.joints.into_iter().zip(vertex.weights.to_array()));
        let joints =
            pulls.filter(|&(_, weight)| weight > 0.0).map(|(joint, _)| usize::from(joint) + 1);
        Ok(Self {
            vertices: gpu.buffer(
                "mesh.vertices",
                vertex_usage,
                &Vertex::vertex_bytes(mesh.vertices),
            )?,
            indices: gpu.buffer(
                "mesh.indices",
                BufferUsages::INDEX,
                drift_types::as_bytes(mesh.indices),
            )?,
            index_count: mesh.indices.len() as u32,
            bones: optional("mesh.bones", Vertex::vertex_bytes(&bones))?,
            skin: optional("mesh.skin", Vertex::vertex_bytes(mesh.skin))?,
            lightmap_uvs: optional("mesh.lightmap_uvs", Vertex::vertex_bytes(&lightmap_uvs))?,
            morph_targets: morph_texture(context, mesh, data)?,
            has_vertex_data: data.parts() != 0,
            vertex_count: mesh.vertices.len(),
            morph_count: mesh.morph_targets.len(),
            last_bone: mesh.bones.iter().copied().zip(0..).max_by_key(|&(bone, _)| bone),
            joint_count: joints.max().unwrap_or(0),
            cloth_is_mirrored: None,
        })
    }

    pub(crate) fn draw<'e>(&self, encoder: &mut impl RenderEncoder<'e>, instances: Range<u32>) {
        Slot::Mesh.set(encoder, Some(&self.vertices));
        Slot::Bone.set(encoder, self.bones.as_ref());
        Slot::Skin.set(encoder, self.skin.as_ref());
        Slot::Lightmap.set(encoder, self.lightmap_uvs.as_ref());
        encoder.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        encoder.draw_indexed(0..self.index_count, 0, instances);
    }
}

impl MeshDescriptor<'_> {
    pub(crate) fn check(&self, data: &VertexData<'_>) -> Result<(), Error> {
        let (count, indices) = (self.vertices.len(), self.indices.len());
        check::that(count > 0, "mesh.vertices", "is empty")?;
        let cause = format_args!(
            "has a length of {indices}, and needs three for each of one or more triangles"
        );
        check::that(indices > 0 && indices.is_multiple_of(3), "mesh.indices", cause)?;
        for (at, &index) in self.indices.iter().enumerate() {
            check::within(format_args!("mesh.indices[{at}]"), index as usize, 0..=count - 1)?;
        }
        for (at, vertex) in self.vertices.iter().enumerate() {
            check::finite(
                format_args!("mesh.vertices[{at}].position"),
                vertex.position.to_array(),
            )?;
            check::direction(format_args!("mesh.vertices[{at}].normal"), vertex.normal)?;
            check::finite(format_args!("mesh.vertices[{at}].tangent"), vertex.tangent.to_array())?;
            check::finite(format_args!("mesh.vertices[{at}].uv"), vertex.uv.to_array())?;
        }

        let reason = "one for each vertex";
        let lists = [
            ("bones", self.bones.len()),
            ("skin", self.skin.len()),
            ("lightmap_uvs", self.lightmap_uvs.len()),
        ];
        for (field, len) in lists.into_iter().filter(|&(_, len)| len > 0) {
            check::len(format_args!("mesh.{field}"), len, count, reason)?;
        }
        data.check(count)?;
        let has_skin = data.more_skin.is_empty() || !self.skin.is_empty();
        check::that(has_skin, "data.more_skin", "needs a `mesh.skin`, with the first four joints")?;
        for (at, vertex) in self.skin.iter().enumerate() {
            let what = format_args!("mesh.skin[{at}].weights");
            check::not_negative(what, vertex.weights.to_array())?;
            let more = data.more_skin.get(at).map_or(Vec4::ZERO, |more| more.weights);
            check::that(vertex.weights + more != Vec4::ZERO, what, "are all 0")?;
        }
        for (at, uv) in self.lightmap_uvs.iter().enumerate() {
            check::finite(format_args!("mesh.lightmap_uvs[{at}]"), uv.to_array())?;
        }
        check::within("mesh.morph_targets.len()", self.morph_targets.len(), 0..=MAX_MORPH_TARGETS)?;
        for (index, target) in self.morph_targets.iter().enumerate() {
            check::len(format_args!("mesh.morph_targets[{index}]"), target.len(), count, reason)?;
            for (at, vertex) in target.iter().enumerate() {
                let numbers = [vertex.position.to_array(), vertex.normal.to_array()];
                check::finite(
                    format_args!("mesh.morph_targets[{index}][{at}]"),
                    numbers.as_flattened(),
                )?;
            }
        }
        Ok(())
    }
}

fn morph_texture(
    context: &Context,
    mesh: &MeshDescriptor<'_>,
    data: &VertexData<'_>,
) -> Result<Option<wgpu::TextureView>, Error> {
    let vertices = mesh.morph_targets.iter().copied().flatten();
    let offsets = vertices.flat_map(|vertex| [vertex.position, vertex.normal]);
    let mut texels = Vec::from_iter(offsets.map(|offset| offset.extend(0.0)));
    data.append_to(&mut texels, mesh.vertices.len());
    if texels.is_empty() {
        return Ok(None);
    }
    let width = texels.len().min(MORPH_TEXTURE_WIDTH);
    texels.resize(texels.len().next_multiple_of(width), Vec4::ZERO);
    let (format, size) = (TextureFormat::Rgba32Float, [width, texels.len() / width, 1]);
    context
        .gpu
        .texture_view(
            if mesh.morph_targets.is_empty() { "data" } else { "mesh.morph_targets" },
            format,
            TextureViewDimension::D2,
            size,
            &texels.to_bytes(),
        )
        .map(Some)
}
