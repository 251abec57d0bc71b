//! A second, blended draw of an object.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::records::OverlayColor;
use crate::shaders::LitOverlayGroup;
use drift_runtime::wgpu;
use drift_types::glam::{Vec2, Vec3};

/// How an [`Overlay`] looks. Its alpha is `opacity * map * mix(1, (1 - n·v)^rim_power, rim)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OverlayStyle {
    /// The light that it gives, times its map's colour. The default is white.
    pub color: Vec3,
    /// From 0 to 1. The default is 1.
    pub opacity: f32,
    /// From 0, for the whole surface, to 1, for its edges alone.
    pub rim: f32,
    /// Above 0. A greater one makes the edges thinner. The default is 2.
    pub rim_power: f32,
    /// How often its map repeats in a unit of the mesh's UV. The default is 1.
    pub repeat: f32,
    /// Added to the UV after that, to scroll the map.
    pub offset: Vec2,
}

impl Default for OverlayStyle {
    fn default() -> Self {
        let (color, offset) = (Vec3::ONE, Vec2::ZERO);
        Self { color, opacity: 1.0, rim: 0.0, rim_power: 2.0, repeat: 1.0, offset }
    }
}

impl OverlayStyle {
    setters!(with_color => color: Vec3, with_opacity => opacity: f32);
    setters!(with_rim => rim: f32, with_rim_power => rim_power: f32);
    setters!(with_repeat => repeat: f32, with_offset => offset: Vec2);

    fn record(&self) -> Result<OverlayColor, Error> {
        let Self { color, opacity, rim, rim_power, repeat, offset } = *self;
        check::color("style.color", color)?;
        check::fraction("style.opacity", opacity)?;
        check::fraction("style.rim", rim)?;
        check::positive("style.rim_power", rim_power)?;
        check::positive("style.repeat", repeat)?;
        check::finite("style.offset", offset.to_array())?;
        Ok(OverlayColor { color, opacity, offset, repeat, rim, rim_power, ..Default::default() })
    }
}

/// A flash, a rim or a wet film, for [`Painter::draw_overlay`](crate::Painter::draw_overlay). It takes no
/// light and changes no shadow. Clones are cheap, and share one style.
#[derive(Clone, Debug)]
pub struct Overlay {
    context: Context,
    uniform: wgpu::Buffer,
    pub(crate) group: wgpu::BindGroup,
}

impl Overlay {
    /// With a map, such as [`Context::create_map`] makes, or with none.
    pub fn new(
        context: &Context,
        style: &OverlayStyle,
        map: Option<&wgpu::Texture>,
    ) -> Result<Self, Error> {
        let uniform = context.gpu.uniform("overlay", &style.record()?)?;
        let group = context.compiler().bind_group(&LitOverlayGroup {
            overlay: uniform.as_entire_buffer_binding(),
            overlay_map: &context.map_view("map", map, 1, &context.neutral.white_map)?,
            overlay_sampler: &context.neutral.repeat_sampler,
        })?;
        Ok(Self { context: context.clone(), uniform, group })
    }

    /// Changes its style, for all the draws of the queue's next submission.
    pub fn set_style(&self, style: &OverlayStyle) -> Result<(), Error> {
        style.record().map(|record| self.context.gpu.write(&self.uniform, &record))
    }
}
