//! The page's device, and what the page has seen.

use drift_runtime::{Compiler, CompilerBuilder};
use std::sync::Mutex;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = takeCalls)]
    fn take_calls() -> Vec<String>;

    /// Resolves after a trip through the page's event loop.
    #[wasm_bindgen(js_name = nextTask)]
    pub async fn next_task();
}

/// What the device was asked for. A pipeline is its descriptor, as JSON.
#[derive(Debug, Default)]
pub struct Calls {
    pub modules: usize,
    pub blocking: Vec<String>,
    pub background: Vec<String>,
}

impl Calls {
    /// Those since the last time.
    pub fn take() -> Self {
        let mut calls = Self::default();
        for call in take_calls() {
            match call.split_once(' ').unwrap() {
                ("blocking", descriptor) => calls.blocking.push(descriptor.into()),
                ("background", descriptor) => calls.background.push(descriptor.into()),
                _ => calls.modules += 1,
            }
        }
        calls
    }
}

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() == log::Level::Warn && metadata.target().starts_with("drift")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            WARNINGS.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// Starts to report panics, and to keep drift's warnings.
pub fn listen() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    log::set_logger(&Log).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
}

pub fn take_warnings() -> Vec<String> {
    std::mem::take(&mut WARNINGS.lock().unwrap())
}

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub async fn open() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = instance.request_adapter(&Default::default()).await.unwrap();
        let required_features = wgpu::Features::DEPTH_CLIP_CONTROL | wgpu::Features::SUBGROUP;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.unwrap();
        device.on_uncaptured_error(std::sync::Arc::new(|error| panic!("{error}")));
        Self { adapter, device, queue }
    }

    pub fn builder(&self) -> CompilerBuilder {
        Compiler::builder(&self.adapter, &self.device)
    }

    /// A compiler in a running game, for which the browser compiles `lanes` pipelines at once.
    pub fn compiler(&self, lanes: usize) -> Compiler {
        let compiler = self.builder().with_workers(lanes).build();
        compiler.begin_frame();
        Calls::take();
        compiler
    }
}
