//! A target for a scene's light, and the pass that takes that light to the display.

use crate::attachments::Attachments;
use crate::backdrop::{Backdrop, BackdropChain};
use crate::bloom::{self, Bloom, BloomChain};
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::frame::Frame;
use crate::gpu::color_pass;
use crate::particle_pass::ParticlePass;
use crate::records::{Grading, ToneMap};
use crate::shaders::{BloomKey, LitResolveGroup, RESOLVE, ResolveKey, SubsurfaceBlurKey};
use crate::subsurface::{SubsurfaceBlur, blur_pipelines};
use crate::target::{HDR_FORMAT, TargetFormats};
use crate::view::View;
use drift_runtime::wgpu::{self, TextureFormat};
use drift_runtime::{RenderPipelines, RenderState};

/// How a scene's light becomes a picture, for [`HdrTarget::resolve`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resolve {
    /// Added first.
    pub bloom: Option<Bloom>,
    /// Multiplies the light before tone mapping.
    pub exposure: f32,
    /// The curve of the tone mapping.
    pub tone_map: ToneMap,
}

impl Default for Resolve {
    fn default() -> Self {
        Self::of(&Frame::default())
    }
}

impl Resolve {
    /// With a frame's exposure and curve, and no bloom. Draw the scene from [`Frame::linear`].
    pub const fn of(frame: &Frame<'_>) -> Self {
        Self { bloom: None, exposure: frame.exposure, tone_map: frame.tone_map }
    }

    setters!(with_bloom => bloom: Option<Bloom>);
    setters!(with_exposure => exposure: f32, with_tone_map => tone_map: ToneMap);
}

/// A colour target and a depth buffer to draw a scene's light in. Make a new one to change its size.
#[derive(Debug)]
pub struct HdrTarget {
    context: Context,
    attachments: Attachments,
    output: TextureFormat,
    grading: wgpu::Buffer,
    pipelines: RenderPipelines<ResolveKey>,
    group: wgpu::BindGroup,
    /// These states exist from the start, so that a usage file can be replayed before a first draw.
    particles: ParticlePass,
    blur_pipelines: RenderPipelines<SubsurfaceBlurKey>,
    /// Each of these is made when it is first wanted.
    bloom: Option<BloomChain>,
    backdrop: Option<BackdropChain>,
    blur: Option<SubsurfaceBlur>,
}

impl HdrTarget {
    /// A target of `size` pixels, commonly in [`TargetFormats::HDR`], that resolves into textures of
    /// the format `output`, which should be sRGB. It starts to compile the pipelines for that.
    pub fn new(
        context: &Context,
        size: [u32; 2],
        formats: TargetFormats,
        output: TextureFormat,
    ) -> Result<Self, Error> {
        let attachments = Attachments::new(context, size, formats)?;
        let grading = context.gpu.uniform("resolve", &Grading::default())?;
        let group = bloom::group(context, &grading, &attachments.color.resolved, None)?;
        let state = RenderState::new(format!("{output:?}")).with_target(output);
        let pipelines = context.compiler().render(&RESOLVE, state);
        pipelines.warm([ResolveKey::new()])?;
        for pipelines in bloom::pipelines(context).iter().filter(|_| !clips(formats.color)) {
            pipelines.warm([BloomKey::new()])?;
        }
        Ok(Self {
            context: context.clone(),
            particles: ParticlePass::new(context, &attachments),
            blur_pipelines: blur_pipelines(context.compiler(), formats),
            attachments,
            output,
            grading,
            pipelines,
            group,
            bloom: None,
            backdrop: None,
            blur: None,
        })
    }

    /// Its formats, for a [`Painter`](crate::Painter).
    pub fn formats(&self) -> TargetFormats {
        self.attachments.formats
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        let texture = self.color().texture();
        [texture.width(), texture.height()]
    }

    /// Its light as of the end of the last pass, with one sample. It can be sampled and copied.
    pub fn color(&self) -> &wgpu::TextureView {
        &self.attachments.color.resolved
    }

    /// Its depth buffer. Shaders can read it, except under MSAA on GL.
    pub fn depth(&self) -> &wgpu::TextureView {
        &self.attachments.depth
    }

    /// Begins a pass that starts from `color`, with nothing in the depth buffer.
    pub fn clear_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        color: wgpu::Color,
    ) -> wgpu::RenderPass<'e> {
        self.attachments.pass(encoder, Some(color))
    }

    /// Begins a pass that goes on from the last.
    pub fn pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        self.attachments.pass(encoder, None)
    }

    /// Draws skin with its light spread under the surface. Call it after the opaque and the sky. It needs
    /// [`HDR_FORMAT`].
    ///
    /// `draw_objects` is given a pass for [`Painter::draw_subsurface`](crate::Painter::draw_subsurface) alone,
    /// with the view bound. While the blur has no pipeline that is not called, and this returns false.
    pub fn draw_subsurface(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        draw_objects: impl FnOnce(&mut wgpu::RenderPass<'_>) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        self.check_half_floats("the blur of skin")?;
        let new = || SubsurfaceBlur::new(&self.context, self.size(), self.formats());
        let blur = match self.blur {
            Some(ref blur) => blur,
            None => self.blur.insert(new()?),
        };
        let Some(pick) = self.blur_pipelines.get(SubsurfaceBlurKey::new())?.ready() else {
            return Ok(false);
        };
        blur.draw(encoder, pick, &self.attachments, view, draw_objects).map(|()| true)
    }

    /// Copies the picture so far, for [`Painter::draw_glass`](crate::Painter::draw_glass) in the next pass.
    /// It needs [`HDR_FORMAT`].
    pub fn copy_backdrop(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
    ) -> Result<Backdrop, Error> {
        self.check_half_floats("glass")?;
        let new = || BackdropChain::new(&self.context, &self.grading, self.color());
        let chain = match self.backdrop {
            Some(ref mut chain) => chain,
            None => self.backdrop.insert(new()?),
        };
        chain.copy(&self.context, encoder, view)
    }

    fn check_half_floats(&self, user: &str) -> Result<(), Error> {
        let format = self.formats().color;
        let cause = format_args!("is {format:?}, and {user} needs {HDR_FORMAT:?}");
        check::that(self.formats().has_half_floats(), "formats.color", cause)
    }

    /// Adds bloom, exposes and tone maps, and fills `output` with the result, which is opaque. All the
    /// resolves of one submission have the last one's settings.
    pub fn resolve(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        output: &wgpu::TextureView,
        resolve: &Resolve,
    ) -> Result<(), Error> {
        self.check_output(output.texture())?;
        let Resolve { bloom, exposure, tone_map } = *resolve;
        check::not_negative("resolve.exposure", [exposure])?;
        let record = bloom.map_or(Ok(Grading::default()), |bloom| bloom.record())?;
        let format = self.formats().color;
        let cause = format_args!("needs a target of floats, and {format:?} clips at 1");
        check::that(bloom.is_none() || !clips(format), "resolve.bloom", cause)?;

        let pick = self.pipelines.wait(ResolveKey::new())?;
        if bloom.is_some() && self.bloom.is_none() {
            self.bloom = Some(BloomChain::new(&self.context, &self.grading, self.color())?);
        }
        let chain = self.bloom.as_ref().filter(|_| bloom.is_some());
        chain.map_or(Ok(()), |chain| chain.draw(encoder))?;
        self.context.gpu.write(&self.grading, &Grading { exposure, tone_map, ..record });
        let mut pass = color_pass(encoder, "resolve", output, wgpu::Color::TRANSPARENT);
        pick.bind(&mut pass);
        let group = chain.map_or(&self.group, |chain| &chain.resolve_group);
        pass.set_bind_group(LitResolveGroup::INDEX, group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }

    pub(crate) fn attachments(&self) -> &Attachments {
        &self.attachments
    }

    pub(crate) fn particle_pass(&self) -> &ParticlePass {
        &self.particles
    }

    fn check_output(&self, texture: &wgpu::Texture) -> Result<(), Error> {
        let (given, wanted) = (texture.format(), self.output);
        // A view may be sRGB where its texture is not, as a browser's canvas has to be.
        let suits = given.remove_srgb_suffix() == wanted.remove_srgb_suffix();
        let cause =
            format_args!("is {given:?}, and the target was made to resolve into {wanted:?}");
        check::that(suits, "output", cause)?;
        let is_drawable = texture.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && texture.sample_count() == 1;
        check::that(is_drawable, "output", "needs `RENDER_ATTACHMENT`, and one sample")?;
        check::that(texture != self.color().texture(), "output", "is the target's own colour")
    }
}

fn clips(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    !matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}
