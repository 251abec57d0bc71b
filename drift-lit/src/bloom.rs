//! The glow about bright pixels.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::gpu::color_pass;
use crate::records::{BLOOM_LEVELS, Grading};
use crate::shaders::{BLOOM, BloomKey, LitResolveGroup, bloom};
use crate::target::HDR_FORMAT;
use drift_runtime::{RenderPipelines, RenderState, wgpu};
use drift_types::glam::Vec3;

const LEAST_THRESHOLD: f32 = 0.001;

/// How bright pixels glow. With `b` its brightest channel, a pixel blooms by the share
/// `max(b - threshold, 0) / b`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bloom {
    /// At least 0.001. It is compared with the light before exposure. The default is 1.
    pub threshold: f32,
    /// A width that makes the share `saturate((b - threshold) / width)` instead.
    pub ramp: Option<f32>,
    /// Multiplies the mean of the levels. The default is 0.1.
    pub intensity: f32,
    /// The colour of each level, from the narrowest glow to the widest.
    pub tints: [Vec3; BLOOM_LEVELS],
}

impl Default for Bloom {
    fn default() -> Self {
        Self { threshold: 1.0, ramp: None, intensity: 0.1, tints: [Vec3::ONE; BLOOM_LEVELS] }
    }
}

impl Bloom {
    setters!(with_threshold => threshold: f32, with_intensity => intensity: f32);
    setters!(with_ramp => ramp: Option<f32>);
    setters!(with_tints => tints: [Vec3; BLOOM_LEVELS]);

    pub(crate) fn record(&self) -> Result<Grading, Error> {
        let Self { threshold, ramp, intensity, tints } = *self;
        check::finite("resolve.bloom.threshold", [threshold])?;
        let cause = format_args!("is {threshold}, and must be at least {LEAST_THRESHOLD}");
        check::that(threshold >= LEAST_THRESHOLD, "resolve.bloom.threshold", cause)?;
        ramp.map_or(Ok(()), |ramp| check::positive("resolve.bloom.ramp", ramp))?;
        check::not_negative("resolve.bloom.intensity", [intensity])?;
        for (at, &tint) in tints.iter().enumerate() {
            check::color(format_args!("resolve.bloom.tints[{at}]"), tint)?;
        }
        Ok(Grading { tints, threshold, ramp: ramp.unwrap_or(0.0), intensity, ..Grading::default() })
    }
}

/// The pipelines that threshold, halve and gather.
pub(crate) fn pipelines(context: &Context) -> [RenderPipelines<BloomKey>; 3] {
    [bloom::THRESHOLD, bloom::HALVE, bloom::GATHER].map(|entry| {
        let state = RenderState::new(entry).with_target(HDR_FORMAT).with_fragment_entry(entry);
        context.compiler().render(&BLOOM, state)
    })
}

/// The group of one pass of `bloom` or `resolve`.
pub(crate) fn group(
    context: &Context,
    grading: &wgpu::Buffer,
    source: &wgpu::TextureView,
    smaller: Option<&wgpu::TextureView>,
) -> Result<wgpu::BindGroup, Error> {
    Ok(context.compiler().bind_group(&LitResolveGroup {
        grading: grading.as_entire_buffer_binding(),
        source,
        smaller: smaller.unwrap_or(&context.neutral.zeroes),
        linear_sampler: &context.neutral.clamp_sampler,
    })?)
}

#[derive(Debug)]
struct Pass {
    pipelines: RenderPipelines<BloomKey>,
    level: u32,
    group: wgpu::BindGroup,
    target: wgpu::TextureView,
}

/// The passes that bloom one picture, each with a texture of its own.
#[derive(Debug)]
pub(crate) struct BloomChain {
    passes: Vec<Pass>,
    /// What `resolve` reads: the picture, and the result of the last pass.
    pub resolve_group: wgpu::BindGroup,
}

impl BloomChain {
    pub fn new(
        context: &Context,
        grading: &wgpu::Buffer,
        picture: &wgpu::TextureView,
    ) -> Result<Self, Error> {
        let [threshold, halve, gather] = pipelines(context);
        let size = [picture.texture().width(), picture.texture().height()];
        let mut passes = Vec::new();
        let mut add = |pipelines: &RenderPipelines<_>, level: Option<u32>, group| {
            let halvings = level.map_or(0, |level| level + 1);
            let size = size.map(|side| side.div_ceil(1 << halvings));
            let usage = wgpu::TextureUsages::TEXTURE_BINDING;
            let target = context.gpu.attachment("bloom", HDR_FORMAT, size, 1, usage)?;
            let (pipelines, level) = (pipelines.clone(), level.unwrap_or(0));
            passes.push(Pass { pipelines, level, group, target: target.clone() });
            Ok::<_, Error>(target)
        };
        let mut larger = add(&threshold, None, group(context, grading, picture, None)?)?;
        let mut levels = Vec::new();
        for level in 0..BLOOM_LEVELS as u32 {
            larger = add(&halve, Some(level), group(context, grading, &larger, None)?)?;
            levels.push((level, larger.clone()));
        }
        let mut sum = None;
        for (level, halved) in levels.into_iter().rev() {
            sum = Some(add(&gather, Some(level), group(context, grading, &halved, sum.as_ref())?)?);
        }
        Ok(Self { passes, resolve_group: group(context, grading, picture, sum.as_ref())? })
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        for Pass { pipelines, level, group, target } in &self.passes {
            let pick = pipelines.wait(BloomKey::new())?;
            let mut pass = color_pass(encoder, "bloom", target, wgpu::Color::TRANSPARENT);
            pick.bind(&mut pass);
            pass.set_bind_group(LitResolveGroup::INDEX, group, &[]);
            pass.draw(3 * level..3 * level + 3, 0..1);
        }
        Ok(())
    }
}
