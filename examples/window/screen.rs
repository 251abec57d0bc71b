//! The window, its device, and the texture that each frame is put together in.

use crate::Result;
use crate::canvas::Canvas;
use std::sync::Arc;
use wgpu::util::TextureBlitter;
use wgpu::{CurrentSurfaceTexture, TextureUsages};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub struct Screen {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    blitter: TextureBlitter,
    /// `None` when the surface must be configured.
    picture: Option<wgpu::TextureView>,
}

impl Screen {
    pub fn new(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("drift")
            .with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(events.create_window(attributes)?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or("the adapter cannot draw to the window")?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format =
            formats.into_iter().find(|format| format.has_srgb_suffix()).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let blitter = TextureBlitter::new(&device, config.format);
        window.request_redraw();
        Ok(Self { adapter, device, queue, window, surface, config, blitter, picture: None })
    }

    /// What to draw into. `None` while the window has no area.
    pub fn begin(&mut self) -> Option<wgpu::TextureView> {
        let (width, height) = self.window.inner_size().into();
        if width == 0 || height == 0 {
            return None;
        }
        self.picture.take_if(|_| (width, height) != (self.config.width, self.config.height));
        let picture = self.picture.get_or_insert_with(|| {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.device, &self.config);
            let picture = crate::picture::target(
                &self.device,
                [width, height],
                FORMAT,
                TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            );
            picture.create_view(&Default::default())
        });
        Some(picture.clone())
    }

    /// Shows what was drawn, with `overlay` in its corner.
    pub fn present(&mut self, overlay: &Canvas) {
        self.window.request_redraw();
        let Some(picture) = &self.picture else { return };
        let [width, height] = overlay.size;
        let bytes = Vec::from_iter(overlay.pixels.iter().flat_map(|&[r, g, b]| [r, g, b, u8::MAX]));
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() };
        let (width, height) = (width.min(self.config.width), height.min(self.config.height));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.queue.write_texture(picture.texture().as_image_copy(), &bytes, layout, size);

        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                let mut encoder = self.device.create_command_encoder(&Default::default());
                self.blitter.copy(
                    &self.device,
                    &mut encoder,
                    picture,
                    &frame.texture.create_view(&Default::default()),
                );
                self.queue.submit([encoder.finish()]);
                self.queue.present(frame);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            _ => self.picture = None,
        }
    }
}
