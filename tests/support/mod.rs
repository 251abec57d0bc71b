//! A real adapter for the integration tests.

#![allow(dead_code, reason = "each test binary uses a part of this module")]

#[cfg(target_os = "linux")]
mod gl;

use std::sync::LazyLock;

const NO_ADAPTER: &str = "these tests need a GPU adapter. On Debian or Ubuntu, install \
    `mesa-vulkan-drivers` and `libvulkan1`; elsewhere, your GPU's driver or Mesa's lavapipe";

/// A device and its queue.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// The device that a test binary shares: WebGPU's default limits, and `f16` where there is any.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> =
        LazyLock::new(|| Gpu::open(wgpu::Backends::PRIMARY, wgpu::Limits::default()));
    &GPU
}

fn adapter(backends: wgpu::Backends) -> wgpu::Adapter {
    #[cfg(target_os = "linux")]
    if backends == wgpu::Backends::GL {
        return gl::adapter();
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        backend_options: wgpu::BackendOptions {
            noop: wgpu::NoopBackendOptions {
                enable: backends == wgpu::Backends::NOOP,
                ..Default::default()
            },
            ..Default::default()
        },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    pollster::block_on(instance.request_adapter(&Default::default()))
        .unwrap_or_else(|error| panic!("{NO_ADAPTER} ({error})"))
}

impl Gpu {
    /// Opens a device of its own. With no adapter it panics, and says what to install.
    pub fn open(backends: wgpu::Backends, limits: wgpu::Limits) -> Self {
        let adapter = adapter(backends);
        let wanted = wgpu::Features::SHADER_F16
            | wgpu::Features::PIPELINE_CACHE
            | wgpu::Features::TEXTURE_COMPRESSION_BC;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: limits,
            ..Default::default()
        }))
        .expect("the adapter gives a device");
        Self { adapter, device, queue }
    }

    /// Waits for the queue, and returns the contents of a buffer with `COPY_SRC` usage.
    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Vec<u8> {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: buffer.size(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
        self.queue.submit([encoder.finish()]);
        // Another thread's poll may be the one that runs the callback, so wait for the callback.
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is alive");
        mapped.recv().unwrap().expect("the buffer maps");
        staging.get_mapped_range(..).expect("the buffer is mapped").to_vec()
    }
}

/// Asserts that each Rust snippet of a manual's page is in one of `sources`, spacing aside.
pub fn assert_snippets_are_in(page: &str, sources: &[&str]) {
    let squeeze = |text: &str| String::from_iter(text.split_whitespace());
    let sources = Vec::from_iter(sources.iter().map(|source| squeeze(source)));
    let snippets = page.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next());
    let snippets = Vec::from_iter(snippets);
    assert!(!snippets.is_empty(), "the page has no snippets");
    for snippet in snippets {
        let is_compiled = sources.iter().any(|source| source.contains(&squeeze(snippet)));
        assert!(is_compiled, "nothing compiles this snippet:\n{snippet}");
    }
}
