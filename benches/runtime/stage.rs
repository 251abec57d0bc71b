//! The gallery at night, and eight guests whose variants it does not have. The benchmark in
//! a browser plays it too.

use crate::Result;
use crate::scene::land::COURT;
use crate::scene::shapes::Shape;
use crate::scene::{Renderer, Scene, Shot};
use drift_lit::shaders::LitKey;
use drift_lit::{
    Context, Harmonics, Layer, Mapping, Material, MaterialDescriptor, Object, Shading, Style,
};
use drift_runtime::{Compiler, Policy};
use drift_types::glam::{Vec3, vec3};

/// The frame in which the guests appear.
pub const ARRIVAL: usize = 5;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// Of the picture. A software renderer would take seconds over a large one.
pub fn size(is_software: bool) -> [u32; 2] {
    if is_software { [256, 144] } else { [1920, 1080] }
}

pub struct Stage {
    pub scene: Scene,
    pub renderer: Renderer,
    pub guests: Vec<Object>,
    target: wgpu::TextureView,
}

impl Stage {
    pub fn new(compiler: &Compiler, queue: &wgpu::Queue, is_software: bool) -> Result<Self> {
        let target = crate::scene::picture::target(
            compiler.device(),
            size(is_software),
            FORMAT,
            wgpu::TextureUsages::COPY_SRC,
        );
        let context = Context::new(compiler, queue)?;
        Ok(Self {
            scene: Scene::new(&context)?,
            renderer: Renderer::new(&context, FORMAT, 2048)?,
            guests: (0..8).map(|index| guest(&context, index)).collect::<Result<_>>()?,
            target: target.create_view(&Default::default()),
        })
    }

    /// The guests' keys, once a frame has been drawn.
    pub fn guest_keys(&self) -> Vec<LitKey> {
        self.guests.iter().map(|guest| guest.key(self.renderer.view.key())).collect()
    }

    pub fn admit_guests(&mut self) {
        self.scene.still.append(&mut self.guests);
    }

    /// Submits a frame, and returns how many objects it left out.
    pub fn draw(&mut self, index: usize, policy: Policy) -> Result<usize> {
        let (eye, time) = (COURT + vec3(0.0, 3.0, 14.0), index as f32 / 60.0);
        let shot = Shot {
            eye,
            target: COURT + Vec3::Y * 2.0,
            time,
            night: true,
            policy,
            ..Shot::default()
        };
        Ok(self.renderer.draw(&mut self.scene, &shot, &self.target)?)
    }

    /// Copies the picture to a new buffer, which also has the usage `also`.
    pub fn picture(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        also: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let texture = self.target.texture();
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("pixels"),
            size: u64::from(texture.width() * texture.height() * 4),
            usage: wgpu::BufferUsages::COPY_DST | also,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(texture.width() * 4),
            ..Default::default()
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        queue.submit([encoder.finish()]);
        buffer
    }
}

/// A layered, triplanar, anisotropic ball. The bits of `index` turn three more features on.
fn guest(context: &Context, index: u32) -> Result<Object> {
    let material = MaterialDescriptor {
        layers: &[Layer { roughness: 0.4, ..Layer::DEFAULT }; 5],
        mapping: Mapping::TRIPLANAR,
        shading: Shading::Anisotropic { strength: 0.6, rotation: 0.0 },
        transmission: if index & 1 == 0 { 0.0 } else { 0.5 },
        ..Default::default()
    };
    let center = COURT + vec3((index % 4) as f32 * 1.7 - 2.55, (index / 4) as f32 * 1.7 + 1.7, 7.0);
    let mesh = Shape::default().ball(24, center, Vec3::splat(0.8)).upload(context)?;
    let mut guest = Object::new(context, &mesh, &Material::new(context, &material)?)?;
    guest.set_ambient((index & 2 != 0).then_some(&Harmonics::flat(vec3(0.3, 0.2, 0.1))))?;
    guest.set_style(&Style {
        opacity: if index & 4 == 0 { 1.0 } else { 0.7 },
        ..Style::default()
    })?;
    Ok(guest)
}
