//! Makes buffers and textures, with an error where wgpu would panic.

use crate::check;
use crate::error::Error;
use drift_runtime::Compiler;
use drift_runtime::wgpu::util::DeviceExt;
use drift_runtime::wgpu::{self, BufferUsages, ErrorFilter, TextureFormat, TextureViewDimension};
use drift_types::GpuType;
use std::task::{self, Poll, Waker};

/// A device and its queue. All that this makes is valid, since wgpu panics at a later write to what
/// is not.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub compiler: Compiler,
    pub queue: wgpu::Queue,
    is_browser: bool,
}

impl Gpu {
    pub fn new(compiler: &Compiler, queue: &wgpu::Queue) -> Self {
        let is_browser = compiler.device().adapter_info().backend == wgpu::Backend::BrowserWebGpu;
        Self { compiler: compiler.clone(), queue: queue.clone(), is_browser }
    }

    pub fn device(&self) -> &wgpu::Device {
        self.compiler.device()
    }

    /// Whether the device has compute shaders, with the four storage buffers that ours need.
    pub fn has_compute(&self) -> bool {
        let limits = self.device().limits();
        limits.max_compute_workgroups_per_dimension > 0
            && limits.max_storage_buffers_per_shader_stage >= 4
    }

    /// Runs `work`, and makes an error about `what` of anything that wgpu refuses in it.
    ///
    /// A browser answers too late for that and never panics, so there the error reaches the console.
    pub fn guard<T>(&self, what: &str, work: impl FnOnce() -> T) -> Result<T, Error> {
        if self.is_browser {
            return Ok(work());
        }
        let memory = self.device().push_error_scope(ErrorFilter::OutOfMemory);
        let validation = self.device().push_error_scope(ErrorFilter::Validation);
        let value = work();
        for error in [validation.pop(), memory.pop()] {
            let mut context = task::Context::from_waker(Waker::noop());
            if let Poll::Ready(Some(error)) = std::pin::pin!(error).poll(&mut context) {
                self.check_device()?;
                let cause = error.to_string();
                return Err(check::invalid(
                    what,
                    format_args!("is refused by wgpu: {}", cause.trim_end()),
                ));
            }
        }
        Ok(value)
    }

    /// A lost device raises no error, and makes invalid objects. That shows when one is mapped.
    fn check_device(&self) -> Result<(), Error> {
        let probe = self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("is the device lost?"),
            size: wgpu::COPY_BUFFER_ALIGNMENT,
            usage: BufferUsages::MAP_WRITE,
            mapped_at_creation: true,
        });
        probe
            .get_mapped_range_mut(..)
            .map(drop)
            .map_err(|_| drift_runtime::Error::DeviceLost.into())
    }

    /// A buffer that holds `contents`, which are not empty and are a multiple of 4 bytes long.
    pub fn buffer(
        &self,
        what: &str,
        usage: BufferUsages,
        contents: &[u8],
    ) -> Result<wgpu::Buffer, Error> {
        let buffer = self.allocate(what, usage, contents.len() as u64, true)?;
        // Only a lost device fails to map a buffer that it has just accepted.
        let lost = |_| drift_runtime::Error::DeviceLost;
        buffer.get_mapped_range_mut(..).map_err(lost)?.copy_from_slice(contents);
        self.guard(what, || buffer.unmap())?;
        Ok(buffer)
    }

    pub fn zeroed_buffer(
        &self,
        what: &str,
        usage: BufferUsages,
        size: u64,
    ) -> Result<wgpu::Buffer, Error> {
        let buffer = self.allocate(what, usage, size, false)?;
        self.check_device().map(|()| buffer)
    }

    fn allocate(
        &self,
        what: &str,
        usage: BufferUsages,
        size: u64,
        mapped_at_creation: bool,
    ) -> Result<wgpu::Buffer, Error> {
        let most = self.device().limits().max_buffer_size;
        let cause = format_args!("takes {size} bytes, and the device allows {most}");
        check::that(size <= most, what, cause)?;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(what), size, usage, mapped_at_creation };
        self.guard(what, || self.device().create_buffer(&descriptor))
    }

    pub fn uniform(&self, what: &str, record: &impl GpuType) -> Result<wgpu::Buffer, Error> {
        self.buffer(what, BufferUsages::UNIFORM | BufferUsages::COPY_DST, &record.to_bytes())
    }

    pub fn write(&self, buffer: &wgpu::Buffer, record: &(impl GpuType + ?Sized)) {
        self.queue.write_buffer(buffer, 0, &record.to_bytes());
    }

    /// Describes a texture that is sampled as `dimension`, if the device allows one of that size.
    pub fn describe<'a>(
        &self,
        what: &'a str,
        format: TextureFormat,
        dimension: TextureViewDimension,
        size: [usize; 3],
    ) -> Result<wgpu::TextureDescriptor<'a>, Error> {
        let limits = self.device().limits();
        let side = limits.max_texture_dimension_2d;
        let most = match dimension {
            TextureViewDimension::D3 => [limits.max_texture_dimension_3d; 3],
            _ => [side, side, limits.max_texture_array_layers],
        };
        let fits = size.iter().zip(most).all(|(&size, most)| (1..=most as usize).contains(&size));
        let cause = format_args!(
            "needs a texture of {size:?}, and the device allows [1, 1, 1] to {most:?}"
        );
        check::that(fits, what, cause)?;
        let [width, height, depth_or_array_layers] = size.map(|size| size as u32);
        Ok(wgpu::TextureDescriptor {
            label: Some(what),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            format,
            ..drift_runtime::version::plain_texture(dimension)
        })
    }

    /// Describes a map that can be written, with a spare slice where the device needs one.
    pub fn describe_map<'a>(
        &self,
        what: &'a str,
        format: TextureFormat,
        size: [usize; 3],
    ) -> Result<wgpu::TextureDescriptor<'a>, Error> {
        let mut map = self.describe(what, format, TextureViewDimension::D2Array, size)?;
        map.size.depth_or_array_layers =
            drift_runtime::version::array_layers(self.device(), map.size);
        map.usage |= wgpu::TextureUsages::COPY_DST;
        Ok(map)
    }

    pub fn empty_texture(
        &self,
        descriptor: &wgpu::TextureDescriptor<'_>,
    ) -> Result<wgpu::Texture, Error> {
        let what = descriptor.label.unwrap_or("texture");
        let texture = self.guard(what, || self.device().create_texture(descriptor))?;
        self.check_device().map(|()| texture)
    }

    /// A texture to draw to, which has `usage` as well.
    pub fn attachment(
        &self,
        what: &str,
        format: TextureFormat,
        [width, height]: [u32; 2],
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::TextureView, Error> {
        let (dimension, size) = (TextureViewDimension::D2, [width as usize, height as usize, 1]);
        let texture = self.empty_texture(&wgpu::TextureDescriptor {
            sample_count,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            ..self.describe(what, format, dimension, size)?
        })?;
        self.view_as(what, &texture, dimension)
    }

    /// A sampler that filters, with these wrap modes along u and v.
    pub fn sampler(&self, [u, v]: [wgpu::AddressMode; 2], anisotropy_clamp: u16) -> wgpu::Sampler {
        // Mesa's software anisotropic filter can take minutes over one frame.
        let is_software = self.device().adapter_info().device_type == wgpu::DeviceType::Cpu;
        self.device().create_sampler(&wgpu::SamplerDescriptor {
            label: Some("drift-lit"),
            address_mode_u: u,
            address_mode_v: v,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: if is_software { 1 } else { anisotropy_clamp },
            ..Default::default()
        })
    }

    /// `bytes` hold each slice in turn, with all of its mip levels.
    pub fn texture(
        &self,
        mut descriptor: wgpu::TextureDescriptor<'_>,
        dimension: TextureViewDimension,
        bytes: &[u8],
    ) -> Result<wgpu::Texture, Error> {
        let (mut bytes, given) =
            (std::borrow::Cow::from(bytes), descriptor.size.depth_or_array_layers);
        if dimension == TextureViewDimension::D2Array
            && drift_runtime::version::array_layers(self.device(), descriptor.size) > given
        {
            descriptor.size.depth_or_array_layers += 1;
            let last_slice = bytes.len() - bytes.len() / given as usize;
            bytes.to_mut().extend_from_within(last_slice..);
        }
        let order = wgpu::util::TextureDataOrder::LayerMajor;
        let create =
            || self.device().create_texture_with_data(&self.queue, &descriptor, order, &bytes);
        let texture = self.guard(descriptor.label.unwrap_or("texture"), create)?;
        self.check_device().map(|()| texture)
    }

    pub fn texture_view(
        &self,
        what: &str,
        format: TextureFormat,
        dimension: TextureViewDimension,
        size: [usize; 3],
        bytes: &[u8],
    ) -> Result<wgpu::TextureView, Error> {
        let texture =
            self.texture(self.describe(what, format, dimension, size)?, dimension, bytes)?;
        self.view_as(what, &texture, dimension)
    }

    /// It is an error if the texture has been destroyed.
    pub fn view_as(
        &self,
        what: &str,
        texture: &wgpu::Texture,
        dimension: TextureViewDimension,
    ) -> Result<wgpu::TextureView, Error> {
        let descriptor =
            wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() };
        self.guard(what, || texture.create_view(&descriptor))
    }
}

/// Begins a pass that fills one colour target, starting from `clear`.
pub(crate) fn color_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
    clear: wgpu::Color,
) -> wgpu::RenderPass<'e> {
    let (depth_slice, resolve_target) = (None, None);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
    let target = wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(target)],
        ..Default::default()
    })
}

/// A view to draw into one layer of an array.
pub(crate) fn layer_view(texture: &wgpu::Texture, base_array_layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2),
        usage: Some(wgpu::TextureUsages::RENDER_ATTACHMENT),
        base_array_layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}
