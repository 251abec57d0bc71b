//! Compiling one pipeline: the only slow work in the crate.

use crate::device::{Device, scope, threads};
use crate::schedule::Check;
use crate::source_map::SourceMap;
use crate::state::FixedFunction;
use crate::table::ShaderRef;
use crate::vertex::VertexBuffer;
use crate::workgroup::Workgroup;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug)]
pub(crate) enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline, Arc<Workgroup>),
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

/// One stage of a pipeline.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct StagePlan {
    pub module: Arc<Module>,
    pub entry: String,
    /// Each pipeline constant, with the bits of its value.
    pub constants: Vec<(String, u64)>,
}

/// All that decides a pipeline. Requests with equal plans share one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Plan {
    pub layout: wgpu::PipelineLayout,
    /// The vertex or compute stage.
    pub first: StagePlan,
    pub fragment: Option<StagePlan>,
    pub vertex_buffers: Vec<Option<VertexBuffer>>,
    /// `None` for a compute pipeline.
    pub fixed: Option<FixedFunction>,
}

impl Plan {
    fn stages(&self) -> impl Iterator<Item = &StagePlan> {
        std::iter::once(&self.first).chain(&self.fragment)
    }
}

/// A plan, and the device to carry it out on.
pub(crate) struct Recipe {
    pub device: Arc<Device>,
    pub label: String,
    pub plan: Arc<Plan>,
}

impl Recipe {
    /// The pipeline, and the check that says whether it is good.
    pub fn compile(self) -> (Pipeline, Check) {
        let (pipeline, error) = scope::catch(&self.device.raw, || {
            // Parsing needs no turn.
            self.plan.stages().for_each(|stage| _ = self.module(stage));
            threads::in_turn(self.device.backend, || self.create())
        });
        let mut modules = Vec::from_iter(self.plan.stages().map(|stage| stage.module.clone()));
        modules.dedup();
        let check = async move {
            let Some(mut cause) = error.await else { return Ok(()) };
            // wgpu's error says only that a module is invalid. The module knows why.
            for module in modules {
                let Some(parsed) = module.parsed.get() else { continue };
                for message in parsed.get_compilation_info().await.messages {
                    if message.message_type == wgpu::CompilationMessageType::Error {
                        let map = SourceMap::of(&module.shader, module.text);
                        cause = format!(
                            "{cause}\n{}{}{}",
                            message.message.trim_end(),
                            map.map(|map| map.note(
                                message.location.map(|at| (at.line_number, at.line_position))
                            ))
                            .unwrap_or_default(),
                            crate::version::REFUSED_WGSL
                        );
                    }
                }
            }
            Err(cause)
        };
        (pipeline, Box::pin(check))
    }

    fn create(&self) -> Pipeline {
        let (device, plan) = (&self.device.raw, &*self.plan);
        let cache = self.device.cache.as_ref().map(|cache| &cache.raw);
        let first_constants = constants(&plan.first);
        let Some(fixed) = &plan.fixed else {
            let StagePlan { module, entry, .. } = &plan.first;
            let workgroup =
                Workgroup::new(device, (&module.shader, module.text, entry), &first_constants);
            return Pipeline::Compute(
                device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(&self.label),
                    layout: Some(&plan.layout),
                    module: self.module(&plan.first),
                    entry_point: Some(&plan.first.entry),
                    compilation_options: options(&first_constants),
                    cache,
                }),
                Arc::new(workgroup),
            );
        };
        let fragment_constants = plan.fragment.as_ref().map(constants).unwrap_or_default();
        let buffers: Vec<_> = plan
            .vertex_buffers
            .iter()
            .map(|slot| slot.as_ref().map(VertexBuffer::layout))
            .collect();
        Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&plan.layout),
            vertex: wgpu::VertexState {
                module: self.module(&plan.first),
                entry_point: Some(&plan.first.entry),
                compilation_options: options(&first_constants),
                buffers: &buffers,
            },
            fragment: plan.fragment.as_ref().map(|stage| wgpu::FragmentState {
                module: self.module(stage),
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

    fn module<'a>(&self, stage: &'a StagePlan) -> &'a wgpu::ShaderModule {
        let Module { shader, text, parsed, .. } = &*stage.module;
        parsed.get_or_init(|| {
            self.device.raw.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&shader.name),
                source: wgpu::ShaderSource::Wgsl(shader.table().wgsl(shader, *text).into()),
            })
        })
    }
}

fn constants(stage: &StagePlan) -> Vec<(&str, f64)> {
    stage.constants.iter().map(|(name, bits)| (name.as_str(), f64::from_bits(*bits))).collect()
}

fn options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, ..Default::default() }
}
