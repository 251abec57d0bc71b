//! Runs a harness once for each row of arguments, in one dispatch or one draw.

use crate::buffer::StorageBuffer;
use crate::device::scope;
use drift_shaders::calls::{COLUMNS, COMPUTE_ENTRY, Harness};
use drift_types::bytemuck;
use std::collections::BTreeMap;

const TARGET: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

#[derive(Clone, Debug)]
enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

/// A harness, compiled.
#[derive(Debug)]
pub(super) struct Compiled {
    pub harness: Harness,
    pipeline: Pipeline,
}

fn caught<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, String> {
    scope::catch_now(device, device.adapter_info().backend, work)
}

impl Compiled {
    pub fn new(
        device: &wgpu::Device,
        harness: Harness,
        constants: &[(&str, f64)],
    ) -> Result<Self, String> {
        let source = wgpu::ShaderSource::Wgsl(harness.wgsl.as_str().into());
        let (module, error) = scope::catch(device, || {
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        });
        if let Some(cause) = pollster::block_on(error) {
            let messages = pollster::block_on(module.get_compilation_info()).messages.into_iter();
            return Err(messages.map(|found| found.message).next().unwrap_or(cause));
        }
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let pipeline = caught(device, || match harness.is_drawn {
            false => Pipeline::Compute(device.create_compute_pipeline(
                &wgpu::ComputePipelineDescriptor {
                    label: None,
                    layout: None,
                    module: &module,
                    entry_point: Some(COMPUTE_ENTRY),
                    compilation_options,
                    cache: None,
                },
            )),
            true => {
                Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: None,
                    layout: None,
                    vertex: wgpu::VertexState {
                        module: &module,
                        entry_point: None,
                        compilation_options: compilation_options.clone(),
                        buffers: &[],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module: &module,
                        entry_point: None,
                        compilation_options,
                        targets: &[Some(TARGET.into())],
                    }),
                    primitive: Default::default(),
                    depth_stencil: None,
                    multisample: Default::default(),
                    multiview_mask: None,
                    cache: None,
                }))
            }
        })?;
        Ok(Self { harness, pipeline })
    }

    /// The rows of results for the rows of arguments in `input`, of which there is at least one.
    /// `resources` has one for each of the harness's bindings.
    pub fn run(
        &self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        input: &[u32],
        resources: Vec<wgpu::BindingResource<'_>>,
    ) -> Result<Vec<u8>, String> {
        let Harness { slots, bindings, .. } = &self.harness;
        let count = size_of_val(input) / self.harness.input.stride;
        let say = |error: crate::error::Error| error.to_string();
        let input = StorageBuffer::from_slice(device, input).map_err(say)?;
        let output = StorageBuffer::<[u32]>::zeroed(device, count * self.harness.output.stride / 4)
            .map_err(say)?;
        let own = slots.iter().zip([&input, &output]);
        let own =
            own.map(|(&slot, buffer)| ((0, slot), wgpu::BindingResource::Buffer(buffer.binding())));
        let mut entries = BTreeMap::<u32, Vec<_>>::new();
        for ((group, binding), resource) in
            bindings.iter().map(|b| (b.group, b.binding)).zip(resources).chain(own)
        {
            entries.entry(group).or_default().push(wgpu::BindGroupEntry { binding, resource });
        }
        let grid = [COLUMNS.min(count as u32), (count as u32).div_ceil(COLUMNS)];
        caught(device, || {
            let groups = entries.iter().map(|(&index, entries)| {
                let layout = &match &self.pipeline {
                    Pipeline::Compute(pipeline) => pipeline.get_bind_group_layout(index),
                    Pipeline::Render(pipeline) => pipeline.get_bind_group_layout(index),
                };
                (
                    index,
                    device.create_bind_group(&wgpu::BindGroupDescriptor {
                        label: None,
                        layout,
                        entries,
                    }),
                )
            });
            queue.submit([self.record(device, &Vec::from_iter(groups), grid)]);
        })?;
        Ok(bytemuck::cast_slice(&output.read(queue, ..).wait().map_err(say)?).to_vec())
    }

    fn record(
        &self,
        device: &wgpu::Device,
        groups: &[(u32, wgpu::BindGroup)],
        [columns, rows]: [u32; 2],
    ) -> wgpu::CommandBuffer {
        let mut encoder = device.create_command_encoder(&Default::default());
        match &self.pipeline {
            Pipeline::Compute(pipeline) => {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                groups.iter().for_each(|(index, group)| pass.set_bind_group(*index, group, &[]));
                pass.dispatch_workgroups(columns, rows, 1);
            }
            Pipeline::Render(pipeline) => {
                let target = device.create_texture(&wgpu::TextureDescriptor {
                    size: wgpu::Extent3d {
                        width: columns * 4,
                        height: rows * 4,
                        depth_or_array_layers: 1,
                    },
                    format: TARGET,
                    usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                    ..crate::version::plain_texture(wgpu::TextureViewDimension::D2)
                });
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                        view: &target.create_view(&Default::default()),
                        depth_slice: None,
                        resolve_target: None,
                        ops: wgpu::Operations::default(),
                    })],
                    ..Default::default()
                });
                pass.set_pipeline(pipeline);
                groups.iter().for_each(|(index, group)| pass.set_bind_group(*index, group, &[]));
                pass.set_scissor_rect(0, 0, columns * 2, rows * 2);
                pass.draw(0..3, 0..1);
            }
        }
        encoder.finish()
    }
}
