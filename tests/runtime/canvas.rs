//! A small target, and all that the project's shaders need to draw on it.

use crate::shaders::{FrameGroup, PAINT, PaintGroup1, PaintKey, Shade};
use crate::support::Gpu;
use drift_runtime::{
    Compiler, Pick, Policy, RenderPipelines, RenderState, Shader, Table, UntypedKey,
};
use drift_types::glam::{Vec2, Vec3, Vec4};
use drift_types::{GpuType, Vertex};
use std::time::Duration;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The target is one row of this many pixels.
pub const WIDTH: usize = 64;
pub const COLOR: Vec4 = Vec4::new(0.8, 0.4, 1.0, 1.0);
const TINT: Vec4 = Vec4::new(0.5, 1.0, 0.25, 1.0);
const PICTURE: [u8; 4] = [255, 51, 153, 255];
const TABLE_SHADE: f32 = 0.75;
const FADE: f32 = 0.6;

#[derive(Vertex)]
pub struct Corner {
    pub position: Vec2,
}

#[derive(Vertex)]
#[vertex(instance, location = 1)]
pub struct Pose {
    pub offset_and_scale: Vec3,
}

#[derive(Vertex)]
#[vertex(instance, location = 2)]
pub struct Style {
    pub fade: f32,
}

pub fn paint_state() -> RenderState {
    wash_state()
        .with_vertex_buffer::<Corner>()
        .with_vertex_buffer::<Pose>()
        .with_vertex_buffer::<Style>()
}

pub fn wash_state() -> RenderState {
    RenderState::new("opaque").with_target(FORMAT)
}

/// What `paint.wgsl` draws for `key`, worked out on the host.
pub fn expected(key: PaintKey) -> Vec4 {
    let shade = match key.shade() {
        Shade::Off => 1.0,
        Shade::Flat => 0.5,
        Shade::Table => TABLE_SHADE,
    };
    let mut color = COLOR * shade * if key.faded() { FADE } else { 1.0 } / key.steps().get() as f32;
    if key.textured() {
        color *= Vec4::from_array(PICTURE.map(f32::from)) / 255.0;
    }
    if key.tinted() {
        color *= TINT;
    }
    (if key.inverted() { 1.0 - color } else { color }).with_w(1.0)
}

#[track_caller]
pub fn assert_color(pixel: [u8; 4], color: Vec4) {
    let found = Vec4::from_array(pixel.map(f32::from));
    assert!(found.abs_diff_eq(color * 255.0, 1.0), "{pixel:?} is not {}", color * 255.0);
}

#[track_caller]
pub fn assert_says(error: impl std::fmt::Display, parts: &[&str]) {
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in: {message}");
}

pub fn waiting(gpu: &Gpu) -> Compiler {
    let compiler = Compiler::new(&gpu.adapter, &gpu.device);
    compiler.set_policy(Policy::Wait);
    compiler
}

/// A compiler that compiles exactly one pipeline in each `begin_frame`, and none in between.
pub fn stepping(gpu: &Gpu) -> Compiler {
    let builder = Compiler::builder(&gpu.adapter, &gpu.device);
    let compiler = builder.with_workers(0).with_budget(Duration::ZERO).build();
    compiler.begin_frame();
    compiler
}

/// A copy of the project with `edits`, each a file and a replacement in it.
pub fn copy_edited(edits: &[(&str, &str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/runtime/project")).unwrap()
    {
        let file = file.unwrap();
        let mut text = std::fs::read_to_string(file.path()).unwrap();
        for (name, from, to) in edits.iter().filter(|(name, ..)| file.file_name() == *name) {
            assert!(text.contains(from), "{name} lacks `{from}`");
            text = text.replace(from, to);
        }
        std::fs::write(folder.path().join(file.file_name()), text).unwrap();
    }
    folder
}

pub fn build_edited(edits: &[(&str, &str, &str)]) -> drift_shaders::Output {
    let output = drift_shaders::Build::new().manifest(copy_edited(edits).path()).compile();
    output.unwrap_or_else(|error| panic!("{error}"))
}

pub fn table_edited(edits: &[(&str, &str, &str)]) -> Table {
    Table::from_bytes(build_edited(edits).table_bytes()).unwrap()
}

/// Builds the one shader `main` from `wgsl`. `top` starts the manifest, and `own` is under the shader.
pub fn try_build(wgsl: &str, top: &str, own: &str) -> Result<Table, drift_shaders::Error> {
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!("{top}\n[shaders.main]\nsource = 'main.wgsl'\n{own}");
    std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
    std::fs::write(folder.path().join("main.wgsl"), wgsl).unwrap();
    let output = drift_shaders::Build::new().manifest(folder.path()).compile()?;
    Ok(Table::from_bytes(output.table_bytes()).unwrap())
}

/// As [`try_build`], with nothing at the top of the manifest.
#[track_caller]
pub fn shader_of(wgsl: &str, own: &str) -> Shader<UntypedKey> {
    try_build(wgsl, "", own).unwrap_or_else(|error| panic!("{error}")).shader("main").unwrap()
}

/// A device that validates all that it is given, and runs nothing.
pub fn validator(features: wgpu::Features, limits: wgpu::Limits) -> Gpu {
    let noop = wgpu::NoopBackendOptions::enabled();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::NOOP,
        backend_options: wgpu::BackendOptions { noop, ..Default::default() },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor {
        required_features: features,
        required_limits: limits,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu { adapter, device, queue }
}

/// What wgpu refuses in `work`.
pub fn refusal<T>(gpu: &Gpu, work: impl FnOnce() -> T) -> Option<String> {
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    work();
    pollster::block_on(scope.pop()).map(|error| error.to_string())
}

pub fn buffer(gpu: &Gpu, usage: BufferUsages, contents: &[u8]) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    })
}

pub fn texture(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH as u32, height: 1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        ..drift_runtime::version::plain_texture(wgpu::TextureViewDimension::D2)
    })
}

pub struct Canvas<'a> {
    gpu: &'a Gpu,
    pub paint: RenderPipelines<PaintKey>,
    pub view: wgpu::Buffer,
    pub shades: wgpu::Buffer,
    pub tint: wgpu::Buffer,
    pub picture: wgpu::TextureView,
    pub groups: [wgpu::BindGroup; 2],
    pub vertex_buffers: [wgpu::Buffer; 3],
}

impl<'a> Canvas<'a> {
    pub fn new(gpu: &'a Gpu, compiler: &Compiler) -> Self {
        let view = buffer(gpu, BufferUsages::UNIFORM, &COLOR.to_bytes());
        let shades = buffer(gpu, BufferUsages::STORAGE, &TABLE_SHADE.to_bytes());
        let tint = buffer(gpu, BufferUsages::UNIFORM, &TINT.to_bytes());
        let picture = texture(
            gpu,
            FORMAT,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        );
        gpu.queue.write_texture(
            picture.as_image_copy(),
            &PICTURE,
            Default::default(),
            Default::default(),
        );
        let picture = picture.create_view(&Default::default());

        let paint = compiler.render(&PAINT, paint_state());
        let frame = FrameGroup {
            view: view.as_entire_buffer_binding(),
            shades: Some(shades.as_entire_buffer_binding()),
        };
        let material = PaintGroup1 { tint: tint.as_entire_buffer_binding(), picture: &picture };
        let groups = [compiler.bind_group(&frame), paint.bind_group(PaintKey::new(), &material)];

        let corners =
            [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(|at| Corner { position: at.into() });
        let vertex_buffers = [
            Corner::vertex_bytes(&corners),
            Pose::vertex_bytes(&[Pose { offset_and_scale: Vec3::Z }]),
            Style::vertex_bytes(&[Style { fade: FADE }]),
        ];
        let vertex_buffers = vertex_buffers.map(|bytes| buffer(gpu, BufferUsages::VERTEX, &bytes));
        Self {
            gpu,
            paint,
            view,
            shades,
            tint,
            picture,
            groups: groups.map(Result::unwrap),
            vertex_buffers,
        }
    }

    /// Binds everything, has `record` draw, and returns the pixels.
    pub fn render(&self, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Vec<[u8; 4]> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = texture(self.gpu, FORMAT, usage);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_bind_group(0, &self.groups[0], &[0]);
        pass.set_bind_group(1, &self.groups[1], &[]);
        for (slot, buffer) in (0..).zip(&self.vertex_buffers) {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        record(&mut pass);
        drop(pass);

        let pixels =
            buffer(self.gpu, BufferUsages::COPY_DST | BufferUsages::COPY_SRC, &[0; WIDTH * 4]);
        let copy = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout: Default::default() };
        encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size());
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.read_buffer(&pixels).as_chunks().0.to_vec()
    }

    /// The colour with which `pick` covers the target.
    pub fn draw(&self, pick: Pick<'_, wgpu::RenderPipeline>) -> [u8; 4] {
        self.render(|pass| {
            pick.bind(pass);
            pass.draw(0..3, 0..1);
        })[0]
    }
}
