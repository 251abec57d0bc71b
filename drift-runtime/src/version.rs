//! All that differs between the versions of wgpu. The rest of this crate, and drift-lit, are written
//! for the newest. The build script of the package for an older one sets its `cfg`.

use drift_types::table::Limit;

#[cfg(not(wgpu_30))]
pub use wgpu::util::RenderEncoder;
#[cfg(wgpu_30)]
pub use wgpu_30::RenderEncoder;

/// What to add when this wgpu refuses the WGSL of a module that drift's build has passed.
pub(crate) const REFUSED_WGSL: &str = match cfg!(wgpu_30) {
    true => {
        "\nThis program runs wgpu 30, and drift checked the shader with the naga of wgpu 31, which \
         accepts more. Write it without the newer WGSL, or move to wgpu 31."
    }
    false => "",
};

/// One of a device's limits.
pub(crate) fn limit(limits: &wgpu::Limits, limit: Limit) -> u64 {
    #[cfg(wgpu_30)]
    let limits = wgpu_30::Limits::new(limits);
    drift_types::read_limit!(limits, limit)
}

/// Submits some commands. wgpu 31 gives no index if it refuses them, nor in a browser.
pub(crate) fn submit(
    queue: &wgpu::Queue,
    commands: wgpu::CommandBuffer,
) -> Option<wgpu::SubmissionIndex> {
    let index = queue.submit([commands]);
    #[cfg(wgpu_30)]
    let index = Some(index);
    index
}

/// A texture of one texel that shaders sample as `dimension`, for other descriptors to start from.
pub fn plain_texture(dimension: wgpu::TextureViewDimension) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: dimension.compatible_texture_dimension(),
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        #[cfg(not(wgpu_30))]
        texture_binding_view_dimension: Some(dimension),
    }
}

/// How many layers to give a texture of this size that shaders sample as an array.
///
/// wgpu 30 cannot be told how a texture will be sampled, and so on GL it guesses: one layer is no
/// array, and square layers in sixes are cubes. A spare layer makes it guess right.
pub fn array_layers(device: &wgpu::Device, size: wgpu::Extent3d) -> u32 {
    let layers = size.depth_or_array_layers;
    let is_mistaken = cfg!(wgpu_30)
        && (layers == 1 || layers.is_multiple_of(6) && size.width == size.height)
        && device.adapter_info().backend == wgpu::Backend::Gl;
    layers + u32::from(is_mistaken)
}

/// Why shaders cannot sample a 2D `texture` as an array on this device, if they cannot.
pub fn array_fault(device: &wgpu::Device, texture: &wgpu::Texture) -> Option<&'static str> {
    #[cfg(not(wgpu_30))]
    if texture
        .texture_binding_view_dimension()
        .is_some_and(|d| d != wgpu::TextureViewDimension::D2Array)
    {
        return Some("needs a `texture_binding_view_dimension` of `D2Array` on this device");
    }
    (array_layers(device, texture.size()) != texture.depth_or_array_layers())
        .then_some("needs one more slice, or wgpu 30 does not take it for an array on GL")
}

#[cfg(wgpu_30)]
mod wgpu_30 {
    use std::ops::{Deref, Range};
    use wgpu::{BindGroup, BufferSlice, IndexFormat, RenderPipeline};

    /// wgpu 30's limits, and those that it has only for all stages together.
    pub struct Limits<'a> {
        pub max_storage_buffers_in_vertex_stage: u32,
        pub max_storage_buffers_in_fragment_stage: u32,
        pub max_storage_textures_in_vertex_stage: u32,
        pub max_storage_textures_in_fragment_stage: u32,
        others: &'a wgpu::Limits,
    }

    impl<'a> Limits<'a> {
        pub fn new(others: &'a wgpu::Limits) -> Self {
            let buffers = others.max_storage_buffers_per_shader_stage;
            let textures = others.max_storage_textures_per_shader_stage;
            Self {
                max_storage_buffers_in_vertex_stage: buffers,
                max_storage_buffers_in_fragment_stage: buffers,
                max_storage_textures_in_vertex_stage: textures,
                max_storage_textures_in_fragment_stage: textures,
                others,
            }
        }
    }

    impl Deref for Limits<'_> {
        type Target = wgpu::Limits;

        fn deref(&self) -> &wgpu::Limits {
            self.others
        }
    }

    /// A render pass or a render bundle. wgpu 30's trait of this name borrows each resource for as
    /// long as the pass lives, which nothing could meet in the `'static` pass of a paint callback.
    /// For a bundle, keep what it records alive until `finish`, or wgpu 30 panics there.
    #[allow(missing_docs, reason = "the methods are wgpu's")]
    pub trait RenderEncoder<'e>: Sealed {
        fn set_pipeline(&mut self, pipeline: &RenderPipeline);
        fn set_bind_group(&mut self, index: u32, group: Option<&BindGroup>, offsets: &[u32]);
        fn set_index_buffer(&mut self, buffer: BufferSlice<'_>, format: IndexFormat);
        fn set_vertex_buffer(&mut self, slot: u32, buffer: Option<BufferSlice<'_>>);
        fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>);
        fn draw_indexed(&mut self, indices: Range<u32>, base_vertex: i32, instances: Range<u32>);
    }

    /// No other crate can name this, so `RenderEncoder` can gain the rest of wgpu's methods.
    pub trait Sealed {}

    macro_rules! encoder {
        ($encoder:ident, $shorten:path) => {
            impl Sealed for wgpu::$encoder<'_> {}

            impl<'e> RenderEncoder<'e> for wgpu::$encoder<'e> {
                fn set_pipeline(&mut self, pipeline: &RenderPipeline) {
                    $shorten(self).set_pipeline(pipeline);
                }
                fn set_bind_group(&mut self, index: u32, to: Option<&BindGroup>, offsets: &[u32]) {
                    self.set_bind_group(index, to, offsets);
                }
                fn set_index_buffer(&mut self, buffer: BufferSlice<'_>, format: IndexFormat) {
                    $shorten(self).set_index_buffer(buffer, format);
                }
                fn set_vertex_buffer(&mut self, slot: u32, buffer: Option<BufferSlice<'_>>) {
                    self.set_vertex_buffer(slot, buffer);
                }
                fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
                    self.draw(vertices, instances);
                }
                fn draw_indexed(&mut self, indices: Range<u32>, base: i32, instances: Range<u32>) {
                    self.draw_indexed(indices, base, instances);
                }
            }
        };
    }
    encoder!(RenderPass, std::convert::identity);
    encoder!(RenderBundleEncoder, shorten);

    #[allow(unsafe_code, reason = "wgpu 30 asks for a borrow that it does not keep")]
    fn shorten<'a>(
        bundle: &'a mut wgpu::RenderBundleEncoder<'_>,
    ) -> &'a mut wgpu::RenderBundleEncoder<'a> {
        // SAFETY: the lifetime is only in a `PhantomData`, so no reference can be stored under it.
        // The encoder notes each resource's id, as its `set_bind_group` does with no borrow at all.
        unsafe { &mut *std::ptr::from_mut(bundle).cast() }
    }
}
