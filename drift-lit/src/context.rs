//! What every material, object and view of one device shares.

use crate::error::Error;
use crate::gpu::Gpu;
use crate::records::{Harmonics, Joints, VirtualRows};
use crate::shaders;
use drift_runtime::Compiler;
use drift_runtime::wgpu::{self, TextureFormat, TextureViewDimension};
use drift_types::GpuType;
use drift_types::glam::Quat;

const ANISOTROPY: u16 = 8;

/// The library on one device: a compiler, a queue, and neutral textures for maps that are not given.
/// Clones are cheap.
#[derive(Clone, Debug)]
pub struct Context {
    pub(crate) gpu: Gpu,
    pub(crate) neutral: std::sync::Arc<Neutral>,
    /// Each optional feature at the last value that the device has room for.
    pub(crate) room: shaders::LitKey,
}

/// Resources that change nothing, for the slots that a material, an object or a view leaves empty.
#[derive(Debug)]
pub(crate) struct Neutral {
    pub white_map: wgpu::TextureView,
    pub flat_map: wgpu::TextureView,
    pub clear_map: wgpu::TextureView,
    pub zeroes: wgpu::TextureView,
    pub no_rotation: wgpu::TextureView,
    pub no_cells: wgpu::TextureView,
    pub no_bricks: wgpu::TextureView,
    pub no_environment: wgpu::TextureView,
    pub no_harmonics: wgpu::Buffer,
    pub rest_joints: wgpu::Buffer,
    /// Rows that name no map. It fills the page table's slot too, which is then never read.
    pub no_virtual_map: wgpu::Buffer,
    pub repeat_sampler: wgpu::Sampler,
    pub clamp_sampler: wgpu::Sampler,
}

impl Context {
    /// Fits the library to the compiler's device. `queue` must be that device's.
    pub fn new(compiler: &Compiler, queue: &wgpu::Queue) -> Result<Self, Error> {
        let gpu = Gpu::new(compiler, queue);
        let texel = |format, dimension, bytes: &[u8]| {
            gpu.texture_view("neutral texture", format, dimension, [1; 3], bytes)
        };
        let map = |bytes: [u8; 4]| {
            texel(TextureFormat::Rgba8Unorm, TextureViewDimension::D2Array, &bytes)
        };
        let neutral = Neutral {
            white_map: map([255; 4])?,
            flat_map: map([128, 128, 255, 255])?,
            clear_map: map([0; 4])?,
            zeroes: texel(TextureFormat::Rgba8Unorm, TextureViewDimension::D2, &[0; 4])?,
            no_rotation: texel(
                TextureFormat::Rgba32Float,
                TextureViewDimension::D2,
                &Quat::IDENTITY.to_bytes(),
            )?,
            no_cells: texel(TextureFormat::Rgba8Uint, TextureViewDimension::D3, &[0; 4])?,
            no_bricks: texel(TextureFormat::Rgba8Unorm, TextureViewDimension::D3, &[0; 4])?,
            no_environment: gpu.texture_view(
                "neutral texture",
                TextureFormat::Rgba8Unorm,
                TextureViewDimension::Cube,
                [1, 1, 6],
                &[0; 24],
            )?,
            no_harmonics: gpu.uniform("no harmonics", &Harmonics::default())?,
            rest_joints: gpu.uniform("rest joints", &Joints::REST)?,
            no_virtual_map: gpu.buffer(
                "no virtual map",
                wgpu::BufferUsages::STORAGE,
                &VirtualRows::default().to_bytes(),
            )?,
            repeat_sampler: gpu.sampler([wgpu::AddressMode::Repeat; 2], ANISOTROPY),
            clamp_sampler: gpu.sampler([wgpu::AddressMode::ClampToEdge; 2], 1),
        };
        let most_shadows = shaders::Shadows::VALUES.last().copied().unwrap_or_default();
        let all = shaders::LitKey::new()
            .with_shadows(most_shadows)
            .with_clustered(true)
            .with_light_volume(true);
        let room = compiler.fit(&shaders::LIT, all)?;
        Ok(Self { gpu, neutral: neutral.into(), room })
    }

    /// A sampler that filters as a material's default one does, with these wrap modes along u and v.
    pub fn create_sampler(&self, wrap: [wgpu::AddressMode; 2]) -> Result<wgpu::Sampler, Error> {
        self.gpu.guard("wrap", || self.gpu.sampler(wrap, ANISOTROPY))
    }

    /// The compiler that it was made with.
    pub fn compiler(&self) -> &Compiler {
        &self.gpu.compiler
    }

    /// The queue that it was made with.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.gpu.queue
    }
}
