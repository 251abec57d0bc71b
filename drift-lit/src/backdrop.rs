//! A copy of the picture so far, with mip levels, for glass to show.

use crate::bloom;
use crate::context::Context;
use crate::error::Error;
use crate::gpu::color_pass;
use crate::shaders::{BloomKey, LitGlassViewGroup, LitResolveGroup, PbrKey};
use crate::target::HDR_FORMAT;
use crate::view::View;
use drift_runtime::RenderPipelines;
use drift_runtime::wgpu::{self, TextureUsages, TextureViewDimension};

/// What is behind glass in one view, from [`HdrTarget::copy_backdrop`](crate::HdrTarget::copy_backdrop).
/// Get one for each frame.
#[derive(Clone, Debug)]
pub struct Backdrop {
    /// The view's group with the copy, and without it.
    pub(crate) group: wgpu::BindGroup,
    pub(crate) view_group: wgpu::BindGroup,
    pub(crate) key: PbrKey,
}

#[derive(Debug)]
pub(crate) struct BackdropChain {
    picture: wgpu::Texture,
    copy: wgpu::TextureView,
    halve: RenderPipelines<BloomKey>,
    /// Each level after the first, with the group that reads the one before. GL cannot draw into a
    /// texture that it reads, so each is a texture of its own.
    levels: Vec<(wgpu::TextureView, wgpu::BindGroup)>,
    last: Option<Backdrop>,
}

impl BackdropChain {
    pub fn new(
        context: &Context,
        grading: &wgpu::Buffer,
        picture: &wgpu::TextureView,
    ) -> Result<Self, Error> {
        let (gpu, what, size) = (&context.gpu, "backdrop", picture.texture().size());
        // The most frost blurs by an eighth of the height.
        let mip_level_count = (size.height / 8 + 1).next_power_of_two().ilog2() + 1;
        let extent = [size.width as usize, size.height as usize, 1];
        let mut descriptor = gpu.describe(what, HDR_FORMAT, TextureViewDimension::D2, extent)?;
        descriptor.usage |= TextureUsages::COPY_DST;
        descriptor.mip_level_count = mip_level_count;
        let mut levels = Vec::<(wgpu::TextureView, _)>::new();
        for level in 1..mip_level_count {
            let larger = levels.last().map_or(picture, |(larger, _)| larger);
            let group = bloom::group(context, grading, larger, None)?;
            let size = [size.width, size.height].map(|side| (side >> level).max(1));
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
            levels.push((gpu.attachment(what, HDR_FORMAT, size, 1, usage)?, group));
        }
        let copy = gpu.view_as(what, &gpu.empty_texture(&descriptor)?, TextureViewDimension::D2)?;
        let [_, halve, _] = bloom::pipelines(context);
        Ok(Self { picture: picture.texture().clone(), copy, halve, levels, last: None })
    }

    pub fn copy(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
    ) -> Result<Backdrop, Error> {
        let pick = self.halve.wait(BloomKey::new())?;
        for (level, group) in &self.levels {
            let mut pass = color_pass(encoder, "backdrop", level, wgpu::Color::TRANSPARENT);
            pick.bind(&mut pass);
            pass.set_bind_group(LitResolveGroup::INDEX, group, &[]);
            // Bloom's second level, since its first dims what is bright.
            pass.draw(3..6, 0..1);
        }
        let smaller = self.levels.iter().map(|(level, _)| level.texture());
        for (mip_level, level) in (0..).zip([&self.picture].into_iter().chain(smaller)) {
            let place =
                wgpu::TexelCopyTextureInfo { mip_level, ..self.copy.texture().as_image_copy() };
            encoder.copy_texture_to_texture(level.as_image_copy(), place, level.size());
        }

        let view_group = view.pbr_group().clone();
        let group = match self.last.take().filter(|last| last.view_group == view_group) {
            Some(last) => last.group,
            None => {
                let group = LitGlassViewGroup { base: view.pbr_resources(), backdrop: &self.copy };
                context.compiler().bind_group(&group)?
            }
        };
        Ok(self.last.insert(Backdrop { group, view_group, key: view.pbr_key() }).clone())
    }
}
