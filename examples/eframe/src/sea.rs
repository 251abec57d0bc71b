//! Draws with drift inside the device and the render pass that egui owns.

use crate::shaders::{SEA, SeaGroup0, SeaKey};
use drift_runtime::types::{GpuType, glam::Vec4};
use drift_runtime::{Compiler, Error, RenderPipelines, RenderState, wgpu};
use eframe::egui::PaintCallbackInfo;
use eframe::egui_wgpu::{self, CallbackResources, CallbackTrait};
use std::sync::Arc;

/// What lasts from frame to frame.
pub struct Sea {
    pub compiler: Compiler,
    pipelines: RenderPipelines<SeaKey>,
    queue: wgpu::Queue,
    view: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Sea {
    pub fn new(host: &egui_wgpu::RenderState) -> Result<Self, Error> {
        let compiler = Compiler::new(&host.adapter, &host.device);
        let state = RenderState::new("egui").with_target(host.target_format);
        let pipelines = compiler.render(&SEA, state);

        let view = host.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("view"),
            size: size_of::<Vec4>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let resources = SeaGroup0 { view: view.as_entire_buffer_binding() };
        let group = pipelines.bind_group(SeaKey::new(), &resources)?;
        Ok(Self { compiler, pipelines, queue: host.queue.clone(), view, group })
    }

    /// Starts a frame, and returns the callback that draws it.
    pub fn frame(self: &Arc<Self>, key: SeaKey, seconds: f32, aspect: f32) -> Paint {
        self.compiler.begin_frame();
        self.queue.write_buffer(&self.view, 0, &Vec4::new(seconds, aspect, 0.0, 0.0).to_bytes());
        Paint { sea: self.clone(), key }
    }
}

/// One frame's draw.
pub struct Paint {
    sea: Arc<Sea>,
    key: SeaKey,
}

impl CallbackTrait for Paint {
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        let status = self.sea.pipelines.get(self.key).expect("no rule forbids a key");
        if let Some(pick) = status.ready() {
            pick.bind(pass);
            pass.set_bind_group(0, &self.sea.group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
