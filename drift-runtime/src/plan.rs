//! All that decides a pipeline, and asking wgpu for it.

use crate::state::FixedFunction;
use crate::table::ShaderRef;
use crate::vertex::VertexBuffer;
use crate::workgroup::Workgroup;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug)]
pub(crate) enum Pipeline<W = Arc<Workgroup>> {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline, W),
}

/// A text, parsed by the first job that needs it.
pub(crate) struct Module {
    pub hash: u64,
    pub shader: ShaderRef,
    pub text: u32,
    pub parsed: OnceLock<wgpu::ShaderModule>,
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for Module {}

impl Hash for Module {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

/// A pipeline layout.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub raw: wgpu::PipelineLayout,
    /// `None` if there is no second device, or if a group's layout is the program's own.
    pub blueprint: Option<Arc<Blueprint>>,
}

/// What a second device needs to make an equal layout.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Blueprint {
    pub groups: Vec<Option<Vec<wgpu::BindGroupLayoutEntry>>>,
    pub immediate_size: u32,
}

/// One stage of a pipeline.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct StagePlan<M = Arc<Module>> {
    pub module: M,
    pub entry: String,
    /// Each pipeline constant, with the bits of its value.
    pub constants: Vec<(String, u64)>,
}

/// All that decides a pipeline. Requests with equal plans share one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Plan<L = Layout, M = Arc<Module>> {
    pub layout: L,
    /// The vertex or compute stage.
    pub first: StagePlan<M>,
    pub fragment: Option<StagePlan<M>>,
    pub vertex_buffers: Vec<Option<VertexBuffer>>,
    /// `None` for a compute pipeline.
    pub fixed: Option<FixedFunction>,
}

impl<L, M> Plan<L, M> {
    pub fn stages(&self) -> impl Iterator<Item = &StagePlan<M>> {
        std::iter::once(&self.first).chain(&self.fragment)
    }

    /// The same plan, with its layout and its modules in another form.
    pub fn with<K, N>(&self, layout: K, module: impl Fn(&M) -> N) -> Plan<K, N> {
        let stage = |stage: &StagePlan<M>| StagePlan {
            module: module(&stage.module),
            entry: stage.entry.clone(),
            constants: stage.constants.clone(),
        };
        Plan {
            layout,
            first: stage(&self.first),
            fragment: self.fragment.as_ref().map(stage),
            vertex_buffers: self.vertex_buffers.clone(),
            fixed: self.fixed.clone(),
        }
    }
}

impl Plan<wgpu::PipelineLayout, wgpu::ShaderModule> {
    /// `workgroup` is given a compute stage's constants.
    pub fn create<W>(
        &self,
        device: &wgpu::Device,
        label: &str,
        cache: Option<&wgpu::PipelineCache>,
        workgroup: impl FnOnce(&[(&str, f64)]) -> W,
    ) -> Pipeline<W> {
        let first_constants = constants(&self.first);
        let Some(fixed) = &self.fixed else {
            return Pipeline::Compute(
                device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(label),
                    layout: Some(&self.layout),
                    module: &self.first.module,
                    entry_point: Some(&self.first.entry),
                    compilation_options: options(&first_constants),
                    cache,
                }),
                workgroup(&first_constants),
            );
        };
        let fragment_constants = self.fragment.as_ref().map(constants).unwrap_or_default();
        let buffers: Vec<_> = self
            .vertex_buffers
            .iter()
            .map(|slot| slot.as_ref().map(VertexBuffer::layout))
            .collect();
        Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.first.module,
                entry_point: Some(&self.first.entry),
                compilation_options: options(&first_constants),
                buffers: &buffers,
            },
            fragment: self.fragment.as_ref().map(|stage| wgpu::FragmentState {
                module: &stage.module,
                entry_point: Some(&stage.entry),
                compilation_options: options(&fragment_constants),
                targets: &fixed.targets,
            }),
            primitive: fixed.primitive,
            depth_stencil: fixed.depth_stencil.clone(),
            multisample: fixed.multisample,
            multiview_mask: fixed.multiview_mask,
            cache,
        }))
    }
}

fn constants<M>(stage: &StagePlan<M>) -> Vec<(&str, f64)> {
    stage.constants.iter().map(|(name, bits)| (name.as_str(), f64::from_bits(*bits))).collect()
}

fn options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, ..Default::default() }
}
