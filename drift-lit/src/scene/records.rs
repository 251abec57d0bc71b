//! A mesh that a user's shader draws once for each of the user's records.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::mesh::Mesh;
use crate::records::MeshVertex;
use crate::shaders::LitMaterialGroup;
use crate::state::Slot;
use crate::state::in_target;
use crate::target::TargetFormats;
use drift_runtime::wgpu::{self, BufferUsages, WasmNotSendSync};
use drift_runtime::{Compiler, Key, RenderPipelines, RenderState, Shader};
use drift_types::Vertex;
use drift_types::vertex::StepMode;
use std::any::{TypeId, type_name};
use std::collections::HashMap;
use std::fmt::Debug;

/// The shader of a [record mesh](super::Scene::add_record_mesh).
///
/// Its vertex stage may read a [`MeshVertex`] and a record. It may list `lit_pbr_view` as group 0, a group
/// of its own as 1, and `lit_draw`, which has its node's transform and style, as 2.
#[derive(Debug)]
#[must_use]
pub struct RecordShader {
    variant: Box<dyn Variant>,
    group: Option<wgpu::BindGroup>,
    blend: Option<wgpu::BlendState>,
}

impl RecordShader {
    /// One variant of a shader. It is opaque, and shows both sides of its triangles.
    pub fn new<K: Key>(shader: &Shader<K>, key: K) -> Self {
        let variant = Keyed { shader: shader.clone(), key, pipelines: HashMap::new() };
        Self { variant: Box::new(variant), group: None, blend: None }
    }

    /// Sets its group 1.
    pub fn with_group(self, group: &wgpu::BindGroup) -> Self {
        Self { group: Some(group.clone()), ..self }
    }

    /// Has it drawn among the blended, where it writes no depth.
    pub fn with_blend(self, blend: wgpu::BlendState) -> Self {
        Self { blend: Some(blend), ..self }
    }
}

/// A shader and a key, whatever their type.
trait Variant: Debug + WasmNotSendSync {
    /// Sets its pipeline for `formats` in `pass`, or with no pass queues its stand-in. Returns whether
    /// it was set.
    fn bind(
        &mut self,
        compiler: &Compiler,
        formats: TargetFormats,
        state: &dyn Fn() -> RenderState,
        pass: Option<&mut wgpu::RenderPass<'_>>,
    ) -> Result<bool, Error>;
}

struct Keyed<K> {
    shader: Shader<K>,
    key: K,
    pipelines: HashMap<TargetFormats, RenderPipelines<K>>,
}

impl<K> Debug for Keyed<K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.pipelines.values()).finish()
    }
}

impl<K: Key> Variant for Keyed<K> {
    fn bind(
        &mut self,
        compiler: &Compiler,
        formats: TargetFormats,
        state: &dyn Fn() -> RenderState,
        pass: Option<&mut wgpu::RenderPass<'_>>,
    ) -> Result<bool, Error> {
        let made = || compiler.render(&self.shader, state());
        let pipelines = self.pipelines.entry(formats).or_insert_with(made);
        Ok(match pass {
            Some(pass) => pipelines.get(self.key)?.ready().map(|pick| pick.bind(pass)).is_some(),
            None => pipelines.warm_stand_ins([self.key]).map(|_| false)?,
        })
    }
}

/// The records of a [record mesh](super::Scene::add_record_mesh).
#[derive(Debug)]
pub struct Records {
    context: Context,
    shader: RecordShader,
    kind: (TypeId, &'static str),
    with_buffer: fn(RenderState) -> RenderState,
    stride: u64,
    buffer: wgpu::Buffer,
    count: u32,
}

impl Records {
    pub(super) fn new<V: Vertex + 'static>(
        context: &Context,
        shader: RecordShader,
        room: u32,
    ) -> Result<Self, Error> {
        let (name, stride) = (type_name::<V>(), V::STRIDE as u64);
        let is_instance = V::LAYOUT.step_mode == StepMode::Instance && stride > 0;
        check::that(is_instance, name, "needs `#[vertex(instance)]` and a field, to be a record")?;
        check::within("room", room, 1..=u32::MAX)?;
        Ok(Self {
            buffer: allocate(context, u64::from(room) * stride)?,
            context: context.clone(),
            shader,
            kind: (TypeId::of::<V>(), name),
            with_buffer: RenderState::with_vertex_buffer::<V>,
            stride,
            count: 0,
        })
    }

    /// Replaces the records, and has them all drawn. If they do not fit, a new buffer has twice the
    /// room, or as much as they need.
    pub fn write<V: Vertex + 'static>(&mut self, records: &[V]) -> Result<(), Error> {
        let cause =
            format_args!("are of `{}`, and the mesh has `{}`", type_name::<V>(), self.kind.1);
        check::that(self.kind.0 == TypeId::of::<V>(), "records", cause)?;
        let needed = records.len() as u64 * self.stride;
        if needed > self.buffer.size() {
            let most =
                self.context.gpu.device().limits().max_buffer_size / self.stride * self.stride;
            self.buffer = allocate(&self.context, (self.buffer.size() * 2).min(most).max(needed))?;
        }
        self.context.queue().write_buffer(&self.buffer, 0, &V::vertex_bytes(records));
        self.count = records.len() as u32;
        Ok(())
    }

    /// Has the first `count` records drawn, or as many as there is room for.
    pub fn set_count(&mut self, count: u32) {
        self.count = count.min(self.room());
    }

    /// How many are drawn.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// How many the buffer holds.
    pub fn room(&self) -> u32 {
        (self.buffer.size() / self.stride) as u32
    }

    /// The buffer, which a compute pass may write on a device that has those.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Replaces the shader, its key or its group.
    pub fn set_shader(&mut self, shader: RecordShader) {
        self.shader = shader;
    }

    pub(super) fn is_blended(&self) -> bool {
        self.shader.blend.is_some()
    }

    pub(super) fn warm(&mut self, formats: TargetFormats) -> Result<(), Error> {
        self.bind(formats, None).map(drop)
    }

    /// Returns whether it had a pipeline to draw with.
    pub(super) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        formats: TargetFormats,
        mesh: &Mesh,
    ) -> Result<bool, Error> {
        pass.set_bind_group(LitMaterialGroup::INDEX, self.shader.group.as_ref(), &[]);
        Slot::Pose.set(pass, Some(&self.buffer));
        let is_bound = self.bind(formats, Some(pass))?;
        Ok(is_bound.then(|| mesh.draw(pass, 0..self.count)).is_some())
    }

    fn bind(
        &mut self,
        formats: TargetFormats,
        pass: Option<&mut wgpu::RenderPass<'_>>,
    ) -> Result<bool, Error> {
        let (blend, with_buffer) = (self.shader.blend, self.with_buffer);
        let state = || {
            let name = if blend.is_some() { "blended records" } else { "records" };
            let state = in_target(RenderState::new, name, formats, blend.is_none())
                .with_target(wgpu::ColorTargetState { blend, ..formats.color.into() })
                .with_vertex_buffer::<MeshVertex>();
            // The mesh's other buffers keep their slots, and leave their locations to the records.
            let unread = |state: RenderState, _| {
                let (array_stride, step_mode, attributes) = Default::default();
                state.with_vertex_layout(wgpu::VertexBufferLayout {
                    array_stride,
                    step_mode,
                    attributes,
                })
            };
            with_buffer((Slot::Bone as u32..Slot::Pose as u32).fold(state, unread))
        };
        self.shader.variant.bind(self.context.compiler(), formats, &state, pass)
    }
}

fn allocate(context: &Context, size: u64) -> Result<wgpu::Buffer, Error> {
    let mut usage = BufferUsages::VERTEX | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
    let limits = context.gpu.device().limits();
    usage.set(BufferUsages::STORAGE, limits.max_storage_buffers_per_shader_stage > 0);
    context.gpu.zeroed_buffer("records", usage, size)
}
