//! Draws small scenes into a float target, and compares them with formulas.

use crate::support::{Gpu, gpu};
use drift_lit::shaders::{DEPTH, DepthKey, LIT, LitKey, SKY, Shadows, SkyKey};
use drift_lit::*;
use drift_runtime::{Compiler, Policy, RenderPipelines, Source};
use drift_types::GpuType;
use drift_types::glam::camera::rh::proj::directx::orthographic;
use drift_types::glam::{Vec2, Vec3, Vec4, vec2};
use std::sync::LazyLock;

/// The pixels to a side of every picture.
pub const SIZE: u32 = 64;
/// The metres from the middle of the floor, and of the default view, to its edge.
pub const HALF: f32 = 2.0;

pub struct Stage {
    pub gpu: &'static Gpu,
    pub context: Context,
    pub lit: RenderPipelines<LitKey>,
    pub depth: RenderPipelines<DepthKey>,
    sky: RenderPipelines<SkyKey>,
    pub format: wgpu::TextureFormat,
}

pub fn stage() -> &'static Stage {
    static STAGE: LazyLock<Stage> = LazyLock::new(|| Stage::new(gpu()));
    &STAGE
}

/// An object, and the layer that it casts a shadow in, if it casts one.
pub type Actor<'a> = (&'a Object, Option<ShadowLayer>);

impl Stage {
    pub fn new(gpu: &'static Gpu) -> Self {
        let compiler = Compiler::builder(&gpu.adapter, &gpu.device).with_workers(0).build();
        let format = match gpu.adapter.get_info().backend {
            // It need not be able to draw to floats.
            wgpu::Backend::Gl => wgpu::TextureFormat::Rgba8Unorm,
            _ => wgpu::TextureFormat::Rgba32Float,
        };
        let state = mesh_state("test")
            .with_target(format)
            .with_depth(SHADOW_FORMAT, wgpu::CompareFunction::Less);
        Self {
            gpu,
            context: Context::new(&compiler, &gpu.queue).unwrap(),
            lit: compiler.render(&LIT, state),
            depth: compiler.render(&DEPTH, shadow_state()),
            sky: compiler.render(&SKY, sky_state(SHADOW_FORMAT).with_target(format)),
            format,
        }
    }

    /// On a device of its own. One on GL serves only the thread that opened it.
    pub fn open(backends: wgpu::Backends, limits: wgpu::Limits) -> &'static Self {
        Box::leak(Box::new(Self::new(Box::leak(Box::new(Gpu::open(backends, limits))))))
    }

    pub fn mesh(&self, vertices: &[MeshVertex]) -> Mesh {
        Mesh::new(&self.context, &quads(vertices)).unwrap()
    }

    pub fn material(&self, material: MaterialDescriptor<'_>) -> Material {
        Material::new(&self.context, &material).unwrap()
    }

    pub fn object(&self, vertices: &[MeshVertex], material: MaterialDescriptor<'_>) -> Object {
        Object::new(&self.context, &self.mesh(vertices), &self.material(material)).unwrap()
    }

    /// A floor that fills the default view, with UVs that run as the picture's do.
    pub fn floor(&self, material: MaterialDescriptor<'_>) -> Object {
        self.object(&tile(Vec3::ZERO, HALF), material)
    }

    /// A linear map with a texel for each pixel, and `slices` slices.
    pub fn map(&self, slices: usize, texel: impl Fn(usize, Vec2) -> Vec4) -> wgpu::Texture {
        let bytes = |value: Vec4| (value * 255.0).round().to_array().map(|channel| channel as u8);
        let image = |slice| Vec::from_iter(pixel_centers().map(|uv| bytes(texel(slice, uv))));
        let images = Vec::from_iter((0..slices).map(image));
        let slices = Vec::from_iter(images.iter().map(Vec::as_slice));
        self.context
            .create_map(&MapDescriptor {
                encoding: Encoding::Linear,
                size: [SIZE; 2],
                slices: &slices,
            })
            .unwrap()
    }

    pub fn view(&self) -> View {
        View::new(&self.context, 256).unwrap()
    }

    pub fn draw(&self, frame: &Frame<'_>, object: &Object) -> Picture {
        self.draw_all(frame, &[(object, None)])
    }

    pub fn draw_all(&self, frame: &Frame<'_>, actors: &[Actor<'_>]) -> Picture {
        self.draw_with(&mut self.view(), frame, actors, |key| key, Policy::Wait)
    }

    /// With no actors, it draws the sky. Under any policy but `Wait`, it insists on the stand-in of `lit`.
    pub fn draw_with(
        &self,
        view: &mut View,
        frame: &Frame<'_>,
        actors: &[Actor<'_>],
        change_key: impl Fn(LitKey) -> LitKey,
        policy: Policy,
    ) -> Picture {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        view.update(&mut encoder, frame).unwrap();
        let view_key = view.key();
        let key = |object: &Object| change_key(object.key(view_key));
        for layer in [ShadowLayer::Still, ShadowLayer::Moving]
            .into_iter()
            .filter(|_| view_key.shadows() != Shadows::Off)
        {
            let mut pass = view.shadow_pass(&mut encoder, layer);
            for (object, _) in actors.iter().filter(|(_, casts_in)| *casts_in == Some(layer)) {
                self.depth.wait(key(object).into()).unwrap().bind(&mut pass);
                object.draw(&mut pass);
            }
        }

        let [color, depth] = [self.format, SHADOW_FORMAT].map(|format| self.target(format));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        view.bind(&mut pass);
        if actors.is_empty() {
            self.sky.wait(SkyKey::new()).unwrap().bind(&mut pass);
            pass.draw(0..3, 0..1);
        }
        for (object, _) in actors {
            let pick = self.lit.get_with(key(object), policy).unwrap().ready();
            let pick =
                pick.unwrap_or_else(|| panic!("{:?}", self.context.compiler().take_failures()));
            assert_eq!(pick.source() == Source::StandIn, policy != Policy::Wait);
            pick.bind(&mut pass);
            object.draw(&mut pass);
        }
        drop(pass);
        Picture { pixels: self.read(encoder, color.texture()), camera: frame.camera }
    }

    pub fn target(&self, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let copy = if format == self.format {
            wgpu::TextureUsages::COPY_SRC
        } else {
            wgpu::TextureUsages::empty()
        };
        let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | copy,
            ..drift_runtime::version::plain_texture(wgpu::TextureViewDimension::D2)
        });
        texture.create_view(&Default::default())
    }

    pub fn read(&self, mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Vec<Vec4> {
        let pixel_bytes = self.format.block_copy_size(None).unwrap();
        let buffer = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(SIZE * SIZE * pixel_bytes),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(SIZE * pixel_bytes),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        let bytes = self.gpu.read_buffer(&buffer);
        match pixel_bytes {
            4 => bytes
                .as_chunks()
                .0
                .iter()
                .map(|pixel| Vec4::from(pixel.map(f32::from)) / 255.0)
                .collect(),
            _ => Vec::from_bytes(&bytes).unwrap(),
        }
    }
}

/// Four vertices, from the centre and the vectors to the middles of the right and the top edge.
pub fn quad(center: Vec3, right: Vec3, up: Vec3) -> [MeshVertex; 4] {
    [Vec2::ZERO, Vec2::Y, Vec2::X, Vec2::ONE].map(|uv| MeshVertex {
        position: center + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y),
        normal: right.cross(up).normalize(),
        tangent: right.normalize().extend(1.0),
        uv,
    })
}

/// A level square.
pub fn tile(center: Vec3, half: f32) -> [MeshVertex; 4] {
    quad(center, Vec3::X * half, Vec3::NEG_Z * half)
}

/// A mesh of one or two quads.
pub fn quads(vertices: &[MeshVertex]) -> MeshDescriptor<'_> {
    let indices = &[0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7][..vertices.len() / 4 * 6];
    MeshDescriptor { vertices, indices, ..Default::default() }
}

/// White, with no highlight: a pixel is the light that falls on it.
pub fn matt() -> MaterialDescriptor<'static> {
    MaterialDescriptor { reflectance: 0.0, ..Default::default() }
}

/// An orthographic view of the origin from the direction `from`.
pub fn camera_from(from: Vec3) -> Camera {
    let clip_from_view = orthographic(-HALF, HALF, -HALF, HALF, 0.0, 20.0);
    Camera { clip_from_view, ..Camera::look_at(from.normalize() * 10.0, Vec3::ZERO, 1.0, 1.0) }
}

/// From above, with no light and no tone mapping.
pub fn dark() -> Frame<'static> {
    Frame {
        camera: camera_from(Vec3::Y),
        sun: Sun { color: Vec3::ZERO, ..Sun::default() },
        sky: Sky::flat(Vec3::ZERO),
        tone_map: ToneMap::Linear,
        ..Frame::default()
    }
}

/// A matt surface shows its albedo.
pub fn overcast() -> Frame<'static> {
    Frame { sky: Sky::flat(Vec3::ONE), ..dark() }
}

pub fn sunlit(direction: Vec3) -> Frame<'static> {
    Frame { sun: Sun { direction, color: Vec3::ONE, ..Sun::default() }, ..dark() }
}

/// The floor's UV at a point on it.
pub fn floor_uv(point: Vec3) -> Vec2 {
    0.5 + vec2(point.x, point.z) / (2.0 * HALF)
}

fn pixel_centers() -> impl Iterator<Item = Vec2> {
    (0..SIZE * SIZE).map(|at| (vec2((at % SIZE) as f32, (at / SIZE) as f32) + 0.5) / SIZE as f32)
}

pub struct Picture {
    /// Alpha is 1 where something was drawn.
    pub pixels: Vec<Vec4>,
    pub camera: Camera,
}

impl Picture {
    /// Each pixel's colour, after the point that it sees on the plane through the origin.
    pub fn on_plane(&self, normal: Vec3) -> impl Iterator<Item = (Vec3, Vec3)> {
        let world_from_clip = (self.camera.clip_from_view * self.camera.view_from_world).inverse();
        pixel_centers().zip(&self.pixels).map(move |(uv, pixel)| {
            let at = |depth| {
                world_from_clip.project_point3(Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, depth))
            };
            let (start, ray) = (at(0.0), at(0.9) - at(0.0));
            (start - ray * start.dot(normal) / ray.dot(normal), pixel.truncate())
        })
    }

    /// Compares with `twin` at each point of the plane where it has an answer, which must be at
    /// least a quarter of them. `tolerance` is relative above 1.
    #[track_caller]
    pub fn assert_on_plane(
        &self,
        normal: Vec3,
        tolerance: f32,
        twin: impl Fn(Vec3) -> Option<Vec3>,
    ) {
        let mut compared = 0;
        for (point, seen) in self.on_plane(normal) {
            let Some(expected) = twin(point) else { continue };
            let allowed = tolerance * expected.max_element().max(1.0);
            assert!(
                seen.abs_diff_eq(expected, allowed),
                "at {point}: saw {seen}, expected {expected}"
            );
            compared += 1;
        }
        assert!(compared >= SIZE * SIZE / 4, "only {compared} pixels were compared");
    }

    #[track_caller]
    pub fn assert_floor(&self, tolerance: f32, twin: impl Fn(Vec3) -> Vec3) {
        self.assert_on_plane(Vec3::Y, tolerance, |point| Some(twin(point)));
    }

    /// How many pixels differ by more than `tolerance`.
    pub fn differences(&self, other: &Self, tolerance: f32) -> usize {
        self.pixels
            .iter()
            .zip(&other.pixels)
            .filter(|(a, b)| !a.abs_diff_eq(**b, tolerance))
            .count()
    }

    pub fn mean(&self) -> Vec4 {
        self.pixels.iter().sum::<Vec4>() / self.pixels.len() as f32
    }
}
