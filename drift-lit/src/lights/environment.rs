//! Light from all around, filtered on the device for every roughness.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::gpu::color_pass;
use crate::records::Harmonics;
use crate::shaders::{PREFILTER, PrefilterGroup0, PrefilterKey, prefilter};
use crate::target::HDR_FORMAT;
use drift_runtime::RenderState;
use drift_runtime::wgpu::{self, TextureFormat, TextureUsages, TextureViewDimension};
use drift_types::GpuType;
use drift_types::glam::Vec3;
use half::f16;
use std::f32::consts::{PI, TAU};

/// The side of the level for a roughness of 1.
const ROUGHEST_SIDE: u32 = 8;
const SIDES: std::ops::RangeInclusive<u32> = 16..=2048;

/// A cube of half floats, whose mip level `i` of `n` is filtered for a roughness of `i / (n - 1)`,
/// and its harmonics. Clones are cheap.
///
/// Making one waits for four small pipelines, and takes a few render passes, so do it while loading.
#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub(crate) cube: wgpu::TextureView,
    pub(crate) harmonics: wgpu::Buffer,
}

impl Environment {
    /// From a panorama of `size[0]` by `size[1]` linear pixels, row by row from straight up. Its
    /// middle is along -z, with +x to the right. Light is kept up to 65,504.
    ///
    /// `side` is the texels across the cube: a power of two from 16 to 2,048, and commonly 256.
    pub fn from_panorama(
        context: &Context,
        size: [u32; 2],
        pixels: &[Vec3],
        side: u32,
    ) -> Result<Self, Error> {
        check_side(side)?;
        let (gpu, [width, height]) = (&context.gpu, size.map(|side| side as usize));
        let dimension = TextureViewDimension::D2Array;
        let descriptor = gpu.describe("panorama", HDR_FORMAT, dimension, [width, height, 1])?;
        let reason = format_args!("the panorama is {width} by {height}");
        check::len("pixels", pixels.len(), width * height, reason)?;
        let mut bytes = Vec::with_capacity(8 * pixels.len());
        for (at, &pixel) in pixels.iter().enumerate() {
            check::color(format_args!("pixels[{at}]"), pixel)?;
            let channels = pixel.min(Vec3::splat(f16::MAX.into())).extend(1.0).to_array();
            bytes.extend(channels.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()));
        }
        let panorama = gpu.texture(descriptor, dimension, &bytes)?;
        let panorama = gpu.view_as("panorama", &panorama, dimension)?;
        let wrapping = [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge];
        let source = Source {
            entry: prefilter::FROM_PANORAMA,
            pictures: [&panorama; 6],
            sampler: &gpu.sampler(wrapping, 1),
        };
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let environment = Self::filter(context, &mut encoder, &source, side)?;
        gpu.guard("environment", || context.queue().submit([encoder.finish()]))?;
        Ok(environment)
    }

    /// From a function that gives the radiance that comes from each unit direction. `side` is as for
    /// [`Self::from_panorama`].
    pub fn from_radiance(
        context: &Context,
        side: u32,
        mut radiance: impl FnMut(Vec3) -> Vec3,
    ) -> Result<Self, Error> {
        check_side(side)?;
        let width = (4 * side).min(context.gpu.device().limits().max_texture_dimension_2d);
        let height = width / 2;
        let pixels = Vec::from_iter((0..width * height).map(|at| {
            let (sin, cos) = (TAU * (((at % width) as f32 + 0.5) / width as f32 - 0.5)).sin_cos();
            let (radius, y) = (PI * ((at / width) as f32 + 0.5) / height as f32).sin_cos();
            radiance(Vec3::new(radius * sin, y, -radius * cos))
        }));
        Self::from_panorama(context, [width, height], &pixels, side)
    }

    /// The cube, for `drift_lit::environment` in a shader of your own.
    pub fn cube(&self) -> &wgpu::TextureView {
        &self.cube
    }

    /// A uniform buffer that holds its [`Harmonics`].
    pub fn harmonics(&self) -> &wgpu::Buffer {
        &self.harmonics
    }

    /// Records the passes that make an environment from `source`.
    pub(crate) fn filter(
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        source: &Source<'_>,
        side: u32,
    ) -> Result<Self, Error> {
        check_side(side)?;
        let (gpu, neutral) = (&context.gpu, &context.neutral);
        let plain = Cube::new(context, side, side.ilog2() + 1)?;
        let filtered = Cube::new(context, side, (side / ROUGHEST_SIDE).ilog2() + 1)?;
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let usage = usage | wgpu::BufferUsages::COPY_SRC;
        let harmonics = gpu.zeroed_buffer("harmonics", usage, Harmonics::SIZE as u64)?;
        let usage = TextureUsages::COPY_SRC;
        let row = gpu.attachment("harmonics", TextureFormat::Rgba32Uint, [9, 1], 1, usage)?;

        let mut draw = |entry, target: &wgpu::TextureView, job: u32, group: PrefilterGroup0<'_>| {
            let state = RenderState::new(entry).with_target(target.texture().format());
            let pipelines = gpu.compiler.render(&PREFILTER, state.with_fragment_entry(entry));
            let pick = pipelines.wait(PrefilterKey::new())?;
            let group = pipelines.bind_group(PrefilterKey::new(), &group)?;
            let mut pass = color_pass(encoder, "environment", target, wgpu::Color::TRANSPARENT);
            pick.bind(&mut pass);
            pass.set_bind_group(PrefilterGroup0::INDEX, &group, &[]);
            pass.draw(3 * job..3 * job + 3, 0..1);
            Ok::<_, Error>(())
        };
        let reading = |cube| PrefilterGroup0 {
            picture: &neutral.white_map,
            cube,
            linear_sampler: &neutral.clamp_sampler,
        };
        for (face, picture) in (0..).zip(source.pictures) {
            let (cube, linear_sampler) = (&neutral.no_environment, source.sampler);
            let group = PrefilterGroup0 { picture, cube, linear_sampler };
            draw(source.entry, &plain.face(0, face), face, group)?;
        }
        let levels = Vec::from_iter((0..plain.levels()).map(|at| plain.sampled(at, Some(1))));
        for (level, face) in (1..plain.levels()).flat_map(faces) {
            let before = &levels[level as usize - 1];
            draw(prefilter::HALVE, &plain.face(level, face), face, reading(before))?;
        }
        let whole = plain.sampled(0, None);
        for (level, face) in (0..filtered.levels()).flat_map(faces) {
            draw(prefilter::BLUR, &filtered.face(level, face), 6 * level + face, reading(&whole))?;
        }
        draw(prefilter::PROJECT, &row, 0, reading(&whole))?;
        let to = wgpu::TexelCopyBufferInfo { buffer: &harmonics, layout: Default::default() };
        encoder.copy_texture_to_buffer(row.texture().as_image_copy(), to, row.texture().size());
        Ok(Self { cube: filtered.sampled(0, None), harmonics })
    }
}

/// What the first level of a cube is drawn from.
pub(crate) struct Source<'a> {
    /// The entry point of `prefilter` that reads it.
    pub entry: &'static str,
    /// For each face.
    pub pictures: [&'a wgpu::TextureView; 6],
    pub sampler: &'a wgpu::Sampler,
}

fn check_side(side: u32) -> Result<(), Error> {
    check::within("side", side, SIDES)?;
    let cause = format_args!("is {side}, and must be a power of two");
    check::that(side.is_power_of_two(), "side", cause)
}

fn faces(level: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..6).map(move |face| (level, face))
}

struct Cube(wgpu::Texture);

impl Cube {
    fn new(context: &Context, side: u32, levels: u32) -> Result<Self, Error> {
        let (gpu, size) = (&context.gpu, [side as usize, side as usize, 6]);
        let mut cube = gpu.describe("environment", HDR_FORMAT, TextureViewDimension::Cube, size)?;
        cube.mip_level_count = levels;
        cube.usage |= TextureUsages::RENDER_ATTACHMENT;
        gpu.empty_texture(&cube).map(Self)
    }

    fn levels(&self) -> u32 {
        self.0.mip_level_count()
    }

    fn face(&self, level: u32, face: u32) -> wgpu::TextureView {
        self.0.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            usage: Some(TextureUsages::RENDER_ATTACHMENT),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: face,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }

    fn sampled(&self, base_mip_level: u32, mip_level_count: Option<u32>) -> wgpu::TextureView {
        self.0.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::Cube),
            base_mip_level,
            mip_level_count,
            ..Default::default()
        })
    }
}
