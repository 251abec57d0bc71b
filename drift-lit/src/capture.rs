//! Maps that hold what another camera sees.

use crate::attachments::Attachments;
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::frame::{Camera, Frame};
use crate::lighting::Lighting;
use crate::lights::environment::{Environment, Source};
use crate::painter::Painter;
use crate::shaders::prefilter;
use crate::target::{HDR_FORMAT, TargetFormats};
use crate::view::View;
use drift_runtime::wgpu::{self, TextureViewDimension};
use drift_types::glam::camera::rh::{proj::directx::perspective_infinite, view::look_to_mat4};
use drift_types::glam::{Mat4, Vec3, Vec4};

const LARGEST_SIDE: u32 = 4096;

/// A map of the radiance that a camera sees, for a screen, a mirror or an environment.
///
/// For each new picture: [`update`](Self::update) it, draw the shadows of its
/// [view](Self::view_mut), and [`draw`](Self::draw).
#[derive(Debug)]
pub struct Capture {
    view: View,
    painter: Painter,
    attachments: Attachments,
    map: wgpu::Texture,
}

impl Capture {
    /// A black map of `size` texels, each side from 1 to 4,096. `shadow_size` is that of its [`View`].
    pub fn new(context: &Context, size: [u32; 2], shadow_size: u32) -> Result<Self, Error> {
        for (at, &side) in size.iter().enumerate() {
            check::within(format_args!("size[{at}]"), side, 1..=LARGEST_SIDE)?;
        }
        let extent = [size[0] as usize, size[1] as usize, 1];
        let map = context.gpu.describe_map("capture", HDR_FORMAT, extent)?;
        Ok(Self {
            view: View::new(context, shadow_size)?,
            painter: Painter::new(context, TargetFormats::HDR),
            attachments: Attachments::new(context, size, TargetFormats::HDR)?,
            map: context.gpu.empty_texture(&map)?,
        })
    }

    /// The map, which has one mip level, for a [`Material`](crate::Material).
    pub fn map(&self) -> &wgpu::Texture {
        &self.map
    }

    #[cfg(feature = "scene")]
    pub(crate) fn depth(&self) -> &wgpu::Texture {
        self.attachments.depth.texture()
    }

    /// Its view.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Its view, to draw shadows in.
    pub fn view_mut(&mut self) -> &mut View {
        &mut self.view
    }

    /// Its painter, to warm.
    pub fn painter(&self) -> &Painter {
        &self.painter
    }

    /// The camera that it draws with in place of `camera`. That keeps its height of view, and takes
    /// the map's aspect and a depth that is not reversed.
    pub fn fit(&self, camera: Camera) -> Camera {
        let mut projection = camera.clip_from_view;
        let aspect = self.map.width() as f32 / self.map.height() as f32;
        let widening = (projection.y_axis.y / projection.x_axis.x).abs() / aspect;
        projection = Mat4::from_scale(Vec3::new(widening, 1.0, 1.0)) * projection;
        let depth = |metres: f32| projection.project_point3(Vec3::NEG_Z * metres).z;
        if depth(1.0) > depth(1000.0) {
            let flip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
            projection = flip * projection;
        }
        Camera { clip_from_view: projection, ..camera }
    }

    /// As [`View::update_with`], with the camera [fitted](Self::fit), and no exposure or curve.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        lighting: &Lighting<'_>,
    ) -> Result<(), Error> {
        let frame = Frame { camera: self.fit(frame.camera), ..frame.linear() };
        self.view.update_with(encoder, &frame, lighting)
    }

    /// Calls `draw_objects` in a pass that starts black, with the view bound, and then replaces the
    /// map with the result. So a screen within its own capture shows the previous one.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        draw_objects: impl FnOnce(&mut wgpu::RenderPass<'_>, &Painter, &View) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut pass = self.attachments.pass(encoder, Some(wgpu::Color::TRANSPARENT));
        self.view.bind_pbr(&mut pass);
        draw_objects(&mut pass, &self.painter, &self.view)?;
        drop(pass);
        let drawn = self.attachments.color.resolved.texture();
        encoder.copy_texture_to_texture(
            drawn.as_image_copy(),
            self.map.as_image_copy(),
            drawn.size(),
        );
        Ok(())
    }
}

impl Environment {
    /// The cameras that see all around `position`, in the order of [`Self::from_captures`].
    pub fn cameras(position: Vec3) -> [Camera; 6] {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
        [(x, y), (-x, y), (y, -z), (-y, z), (z, y), (-z, y)].map(|(forward, up)| Camera {
            view_from_world: look_to_mat4(position, forward, up),
            clip_from_view: perspective_infinite(std::f32::consts::FRAC_PI_2, 1.0, 0.1),
        })
    }

    /// From square captures that were drawn with the six [`Self::cameras`]. The first one's side is
    /// the cube's: a power of two from 16 to 2,048. It is black until `encoder` is submitted.
    pub fn from_captures(
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        captures: [&Capture; 6],
    ) -> Result<Self, Error> {
        let mut views = Vec::new();
        for (at, Capture { map, .. }) in captures.into_iter().enumerate() {
            let (what, width, height) = (format!("captures[{at}]"), map.width(), map.height());
            let cause = format_args!("is {width} by {height}, and must be square");
            check::that(width == height, &what, cause)?;
            views.push(context.gpu.view_as(&what, map, TextureViewDimension::D2Array)?);
        }
        let source = Source {
            entry: prefilter::FROM_CAPTURE,
            pictures: std::array::from_fn(|face| &views[face]),
            sampler: &context.neutral.clamp_sampler,
        };
        Self::filter(context, encoder, &source, captures[0].map.width())
    }
}
