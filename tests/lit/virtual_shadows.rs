//! Virtual shadows against rays cast on the host. Level cards float over level ground.

use crate::support::{Gpu, assert_snippets_are_in, gpu};
use drift_lit::shaders::{DEPTH, DepthKey, LIT, LitKey, Shadows};
use drift_lit::*;
use drift_runtime::{Compiler, RenderPipelines};
use drift_types::GpuType;
use drift_types::glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use wgpu::util::DeviceExt;

const SIZE: u32 = 128;
const FOV: f32 = 0.9;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const TO_SUN: Vec3 = vec3(0.7, 0.6, -0.3);
/// Each card is a square, this far from its centre to a side.
const REACH: f32 = 1.5;
const CARDS: [Vec3; 4] =
    [vec3(2.0, 2.0, 0.0), vec3(-1.0, 1.0, 3.0), vec3(7.0, 3.0, -9.0), vec3(402.0, 2.0, 300.0)];

/// Texels of 1/64 to 1/4 m, in pages that are small enough for the view to need dozens.
const SETTINGS: VirtualShadowSettings = VirtualShadowSettings {
    first_texel_size: 1.0 / 64.0,
    level_count: 5,
    pages_per_level: 24,
    page_size: 32,
    border: 2,
    slots_per_axis: 16,
    depth_extent: 64.0,
    lod_bias: 0.0,
    page_budget: 16,
};
const COARSEST_TEXEL: f32 = 0.25;

struct Yard<'a> {
    gpu: &'a Gpu,
    view: View,
    lit: RenderPipelines<LitKey>,
    depth: RenderPipelines<DepthKey>,
    /// The cards, then the ground.
    objects: Vec<Object>,
    cards: [Vec3; 4],
    /// The camera looks at this point of the ground.
    focus: Vec3,
    to_sun: Vec3,
    settings: VirtualShadowSettings,
    samples: u32,
    /// Whether movers go to the GPU, rather than into the frame.
    marks_on_gpu: bool,
}

impl<'a> Yard<'a> {
    fn new(gpu: &'a Gpu, settings: VirtualShadowSettings, samples: u32) -> Self {
        let compiler = Compiler::new(&gpu.adapter, &gpu.device);
        let context = Context::new(&compiler, &gpu.queue).unwrap();
        let layers = &[Layer { roughness: 1.0, ..Layer::DEFAULT }];
        let material =
            Material::new(&context, &MaterialDescriptor { layers, ..Default::default() }).unwrap();
        let square = |center: Vec3, reach: f32| {
            let vertices =
                &[(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, z)| MeshVertex {
                    position: vec3(x, 0.0, z) * reach,
                    normal: Vec3::Y,
                    tangent: Vec3::X.extend(1.0),
                    uv: Vec2::ZERO,
                });
            let mesh =
                MeshDescriptor { vertices, indices: &[0, 1, 2, 2, 1, 3], ..Default::default() };
            let mut object =
                Object::new(&context, &Mesh::new(&context, &mesh).unwrap(), &material).unwrap();
            object.set_transform(Affine3A::from_translation(center)).unwrap();
            object
        };
        let state = mesh_state("yard")
            .with_target(FORMAT)
            .with_depth(SHADOW_FORMAT, wgpu::CompareFunction::Less)
            .with_multisample(wgpu::MultisampleState { count: samples, ..Default::default() });
        Self {
            gpu,
            view: View::new(&context, 512).unwrap(),
            lit: compiler.render(&LIT, state),
            depth: compiler.render(&DEPTH, shadow_state()),
            objects: CARDS
                .iter()
                .map(|&card| square(card, REACH))
                .chain([square(Vec3::ZERO, 500.0)])
                .collect(),
            cards: CARDS,
            focus: Vec3::ZERO,
            to_sun: TO_SUN,
            settings,
            samples,
            marks_on_gpu: false,
        }
    }

    fn eye(&self) -> Vec3 {
        self.focus + vec3(0.0, 7.0, 8.0)
    }

    fn camera(&self) -> Camera {
        Camera::look_at(self.eye(), self.focus, FOV, 1.0)
    }

    fn move_card(&mut self, index: usize, after: Vec3) -> Mover {
        self.objects[index].set_transform(Affine3A::from_translation(after)).unwrap();
        Mover {
            before: std::mem::replace(&mut self.cards[index], after),
            after,
            radius: REACH * 1.5,
        }
    }

    fn texture(
        &self,
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            ..drift_runtime::version::plain_texture(wgpu::TextureViewDimension::D2)
        })
    }

    /// Plays a frame, and returns the red of each pixel.
    fn frame(&mut self, movers: &[Mover]) -> Result<Vec<u8>, Error> {
        let target = self.texture(FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        let samples = (self.samples > 1)
            .then(|| self.texture(FORMAT, self.samples, wgpu::TextureUsages::empty()));
        let depth_buffer =
            self.texture(SHADOW_FORMAT, self.samples, wgpu::TextureUsages::TEXTURE_BINDING);
        let (on_gpu, movers) = movers.split_at(if self.marks_on_gpu { movers.len() } else { 0 });
        let base = Frame {
            camera: self.camera(),
            sky: Sky::flat(Vec3::ZERO),
            tone_map: ToneMap::Linear,
            ..Frame::default()
        };
        let Self { gpu, view, lit, depth, objects, settings, .. } = self;
        let (settings, still) = (*settings, Sphere { center: self.focus, radius: 25.0 });
        let sun = Sun { direction: self.to_sun, color: Vec3::ONE, ..Sun::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        let shadows = SunShadows::Virtual { settings, still, moving: None };
        view.update(&mut encoder, &Frame { sun: Sun { shadows, ..sun }, movers, ..base })?;
        let view_key = view.key();
        let draw_casters = |pass: &mut wgpu::RenderPass<'_>| {
            for object in objects.iter() {
                depth.wait(object.key(view_key).into())?.bind(pass);
                object.draw(pass);
            }
            Ok(())
        };
        match view.virtual_shadows() {
            Some(shadows) => shadows.draw_pages(&mut encoder, |pass, _page| draw_casters(pass))?,
            None => draw_casters(&mut view.shadow_pass(&mut encoder, ShadowLayer::Still))?,
        }

        let [target_view, depth_view] =
            [&target, &depth_buffer].map(|t| t.create_view(&Default::default()));
        let samples = samples.map(|samples| samples.create_view(&Default::default()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(&target_view),
                depth_slice: None,
                resolve_target: samples.is_some().then_some(&target_view),
                ops: wgpu::Operations::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth_view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        view.bind(&mut pass);
        for object in objects.iter() {
            lit.wait(object.key(view_key))?.bind(&mut pass);
            object.draw(&mut pass);
        }
        drop(pass);

        let buffer = |usage, contents: &[u8]| {
            gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        if let Some(shadows) = view.virtual_shadows().filter(|_| !on_gpu.is_empty()) {
            let movers = buffer(wgpu::BufferUsages::STORAGE, &on_gpu.to_bytes());
            shadows.mark_movers(&mut encoder, movers.as_entire_buffer_binding())?;
        }
        if let Some(shadows) = view.virtual_shadows() {
            shadows.request_pages(&mut encoder, &depth_buffer)?;
        }

        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
        let pixels = buffer(usage, &[0; (SIZE * SIZE * 4) as usize]);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE * 4), ..Default::default() };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size());
        gpu.queue.submit([encoder.finish()]);
        Ok(gpu.read_buffer(&pixels).into_iter().step_by(4).collect())
    }

    fn stats(&mut self) -> VirtualShadowStats {
        self.view.virtual_shadows().unwrap().stats()
    }

    /// Plays still frames until one draws no page, checking each, and returns that one.
    fn settle(&mut self) -> Vec<u8> {
        for frame in 0..40 {
            let pixels = self.frame(&[]).unwrap();
            let stats = self.stats();
            assert!(stats.drawn <= self.settings.page_budget as usize);
            if frame > 1 && stats.drawn == 0 {
                return pixels;
            }
        }
        panic!("a still scene goes on drawing pages");
    }

    /// Compares each pixel of the ground with a ray to the sun, but for those within three texels
    /// of a shadow's edge. `texel` is the metres across one, from the metres to the eye. Returns how
    /// many pixels are wrongly lit and wrongly dark.
    fn faults(&self, pixels: &[u8], texel: impl Fn(f32) -> f32) -> [usize; 2] {
        let Camera { view_from_world, clip_from_view } = self.camera();
        let (eye, to_sun) = (self.eye(), self.to_sun.normalize());
        // How far inside a card a ray passes, in metres: negative if it misses them all.
        let inside = |from: Vec3, ray: Vec3| {
            let miss = |card: &Vec3| {
                (from + ray * (card.y - from.y) / ray.y - *card).xz().abs().max_element()
            };
            REACH - self.cards.iter().map(miss).fold(f32::MAX, f32::min)
        };
        let (mut checked, mut faults) = ([0; 2], [0; 2]);
        for (at, &red) in (0..).zip(pixels) {
            let clip =
                (vec2((at % SIZE) as f32, (at / SIZE) as f32) + 0.5) / SIZE as f32 * 2.0 - 1.0;
            let ray =
                vec3(clip.x / clip_from_view.x_axis.x, -clip.y / clip_from_view.y_axis.y, -1.0);
            let ray = view_from_world.inverse().transform_vector3(ray);
            let point = eye - ray * eye.y / ray.y;
            let depth_in_shadow = inside(point, to_sun);
            let margin = 3.0 * texel(point.distance(eye)) / to_sun.y;
            if inside(eye, ray) < -0.3 && depth_in_shadow.abs() > margin {
                let (is_dark, light) = (depth_in_shadow > 0.0, f32::from(red) / 255.0 / to_sun.y);
                checked[usize::from(!is_dark)] += 1;
                faults[usize::from(!is_dark)] +=
                    usize::from(if is_dark { red > 0 } else { light < 0.93 });
            }
        }
        assert!(checked[0] > 3 && checked[1] > 4000, "only {checked:?} pixels are checked");
        faults
    }
}

/// The texel that matches a pixel, rounded up to a level.
fn sharp(metres: f32) -> f32 {
    metres * 2.0 * (FOV / 2.0).tan() / SIZE as f32 * std::f32::consts::SQRT_2
}

fn coarse(_: f32) -> f32 {
    COARSEST_TEXEL
}

#[test]
fn a_still_scene_settles_on_what_rays_see() {
    for samples in [1, 4] {
        let mut yard = Yard::new(gpu(), SETTINGS, samples);
        let pixels = yard.settle();
        assert_eq!(yard.faults(&pixels, sharp), [0, 0]);
        let settled = yard.stats();
        assert!(settled.wanted > 30 && settled.waiting == 0, "{settled:?}");
        for _ in 0..3 {
            assert!(yard.frame(&[]).unwrap() == pixels);
            assert_eq!(yard.stats(), settled);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn gl_draws_them_too() {
    let gl = Gpu::open(wgpu::Backends::GL, wgpu::Limits::downlevel_defaults());
    let mut yard = Yard::new(&gl, SETTINGS, 1);
    let pixels = yard.settle();
    assert_eq!(yard.faults(&pixels, sharp), [0, 0]);
}

#[test]
fn the_level_follows_the_pixel_and_the_bias() {
    let blurred = [-1.0, 0.0, 1.0].map(|lod_bias| {
        let mut yard =
            Yard::new(gpu(), VirtualShadowSettings { lod_bias, slots_per_axis: 24, ..SETTINGS }, 1);
        yard.settle().iter().filter(|red| (10..140).contains(*red)).count() as f32
    });
    // An edge's blur is a few texels wide, so it doubles with each level.
    for pair in blurred.windows(2) {
        assert!((1.6..2.4).contains(&(pair[1] / pair[0])), "{blurred:?}");
    }
}

#[test]
fn a_mover_leaves_no_shadow_behind() {
    let mut yard = Yard::new(gpu(), VirtualShadowSettings { page_budget: 64, ..SETTINGS }, 1);
    yard.settle();
    for step in 1..=4 {
        let mover = yard.move_card(0, CARDS[0] + vec3(0.8, 0.0, 0.5) * step as f32);
        let pixels = yard.frame(&[mover]).unwrap();
        assert_eq!(yard.faults(&pixels, sharp), [0, 0], "in step {step}");
        let stats = yard.stats();
        assert!((1..stats.wanted).contains(&stats.drawn), "{stats:?}");
    }
}

#[test]
fn a_mover_that_the_gpu_marks_is_followed_once_a_readback_lists_it() {
    let mut yard = Yard::new(gpu(), SETTINGS, 1);
    yard.marks_on_gpu = true;
    yard.settle();
    let mover = yard.move_card(0, CARDS[0] + vec3(3.0, 0.0, 1.0));
    let lagging = yard.frame(&[mover]).unwrap();
    assert!(yard.faults(&lagging, sharp).iter().all(|&faults| faults > 50));
    let pixels = yard.settle();
    assert_eq!(yard.faults(&pixels, sharp), [0, 0]);
}

#[test]
fn a_jump_or_a_new_sun_is_coarse_at_first_and_never_wrong() {
    let settings =
        VirtualShadowSettings { page_size: 128, pages_per_level: 8, page_budget: 4, ..SETTINGS };
    let mut yard = Yard::new(gpu(), settings, 1);
    for (focus, to_sun) in [
        (Vec3::ZERO, TO_SUN),
        (vec3(400.0, 0.0, 300.0), TO_SUN),
        (Vec3::ZERO, vec3(-0.4, 0.7, 0.3)),
    ] {
        (yard.focus, yard.to_sun) = (focus, to_sun);
        for frame in 0..4 {
            let pixels = yard.frame(&[]).unwrap();
            assert_eq!(yard.faults(&pixels, coarse), [0, 0], "in frame {frame} at {focus}");
        }
        let pixels = yard.settle();
        assert_eq!(yard.faults(&pixels, sharp), [0, 0], "at {focus}");
    }
}

#[test]
fn a_pool_that_is_too_small_is_coarse_and_settles() {
    let mut yard = Yard::new(gpu(), VirtualShadowSettings { slots_per_axis: 5, ..SETTINGS }, 1);
    let pixels = yard.settle();
    let stats = yard.stats();
    assert!(stats.resident == 25 && stats.wanted > 30, "{stats:?}");
    assert_eq!(yard.faults(&pixels, coarse), [0, 0]);
}

#[test]
fn pages_that_were_not_drawn_are_drawn_in_the_next_frame() {
    let mut yard = Yard::new(gpu(), SETTINGS, 1);
    let shadows = SunShadows::Virtual {
        settings: SETTINGS,
        still: Sphere { center: Vec3::ZERO, radius: 1.0 },
        moving: None,
    };
    let frame = Frame {
        camera: yard.camera(),
        sun: Sun { direction: TO_SUN, shadows, ..Sun::default() },
        ..Frame::default()
    };
    yard.view
        .update(&mut gpu().device.create_command_encoder(&Default::default()), &frame)
        .unwrap();
    let pixels = yard.settle();
    assert_eq!(yard.faults(&pixels, sharp), [0, 0]);
}

#[test]
fn without_room_the_same_code_draws_the_ordinary_map() {
    let small = Gpu::open(wgpu::Backends::PRIMARY, wgpu::Limits::downlevel_webgl2_defaults());
    let mut yard = Yard::new(&small, SETTINGS, 1);
    let pixels = yard.frame(&[]).unwrap();
    assert_eq!(yard.view.key().shadows(), Shadows::Map);
    assert_eq!(yard.faults(&pixels, |_| 0.1), [0, 0]);
}

#[test]
fn bad_data_is_named() {
    let mut yard = Yard::new(gpu(), SETTINGS, 1);
    for (settings, message) in [
        (VirtualShadowSettings { level_count: 17, ..SETTINGS }, "level_count` is 17"),
        (
            VirtualShadowSettings { pages_per_level: 7, ..SETTINGS },
            "pages_per_level` is 7, and must be even",
        ),
        (VirtualShadowSettings { border: 1, ..SETTINGS }, "border` is 1"),
        (VirtualShadowSettings { page_budget: 0, ..SETTINGS }, "page_budget` is 0"),
        (VirtualShadowSettings { depth_extent: f32::NAN, ..SETTINGS }, "depth_extent` is NaN"),
        (
            VirtualShadowSettings { page_size: 1024, ..SETTINGS },
            "slots_per_axis` needs a texture of [16448, 16448, 1]",
        ),
    ] {
        yard.settings = settings;
        let error = yard.frame(&[]).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    yard.settings = SETTINGS;
    let error = yard.frame(&[Mover::at(Vec3::ZERO, 1.0), Mover::at(Vec3::NAN, 1.0)]).unwrap_err();
    assert_eq!(error.to_string(), "`frame.movers[1].before` holds NaN, and must be finite");

    yard.frame(&[]).unwrap();
    let textures =
        [FORMAT, SHADOW_FORMAT].map(|format| yard.texture(format, 1, wgpu::TextureUsages::empty()));
    let mut encoder = gpu().device.create_command_encoder(&Default::default());
    for (texture, message) in textures.iter().zip(["holds no depth", "TEXTURE_BINDING"]) {
        let error =
            yard.view.virtual_shadows().unwrap().request_pages(&mut encoder, texture).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn every_snippet_of_the_manual_is_here() {
    assert_snippets_are_in(
        include_str!("../../docs/virtual-shadows.md"),
        &[include_str!("virtual_shadows.rs")],
    );
}
