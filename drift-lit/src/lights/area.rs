//! Rectangular lights.

use crate::check;
use crate::error::Error;
use crate::records::{MAX_AREA_LIGHTS, Panel, Panels};
use drift_types::glam::{Quat, Vec2, Vec3};
use std::f32::consts::FRAC_PI_2;

/// `radiance * area / distance²` at the end of the default range.
const FAINTEST: f32 = 0.001;

/// A rectangle that shines along its own -z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AreaLight {
    /// Its centre.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Its width, along its own x, and its height.
    pub size: Vec2,
    /// The colour of its face.
    pub radiance: Vec3,
    /// Whether it shines backwards too.
    pub two_sided: bool,
    /// The metres from its centre at which it has faded to nothing. `None` gives
    /// [`Self::default_range`].
    pub range: Option<f32>,
    /// Flaps on its four edges.
    pub barn_doors: Option<BarnDoors>,
}

impl Default for AreaLight {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            size: Vec2::ONE,
            radiance: Vec3::ONE,
            two_sided: false,
            range: None,
            barn_doors: None,
        }
    }
}

/// Flaps that narrow an [`AreaLight`]'s beam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BarnDoors {
    /// The radians from the light's normal: 0 or more, and less than a right angle.
    pub angle: f32,
    /// In metres.
    pub length: f32,
}

impl BarnDoors {
    /// Doors of 0.2 m.
    pub const fn new(angle: f32) -> Self {
        Self { angle, length: 0.2 }
    }
}

impl AreaLight {
    /// Where `radiance * area / distance²` is 0.001 in its brightest channel, and no less than half
    /// its diagonal.
    pub fn default_range(&self) -> f32 {
        let power = self.radiance.max_element() * self.size.element_product();
        (power / FAINTEST).sqrt().max(self.size.length() / 2.0)
    }

    /// Its record, for `drift_lit::area_lights` in a shader of your own.
    pub fn record(&self) -> Result<Panel, Error> {
        self.panel(format_args!("light"))
    }

    fn panel(&self, what: std::fmt::Arguments<'_>) -> Result<Panel, Error> {
        check::finite(format_args!("{what}.position"), self.position.to_array())?;
        let rotation = check::rotation(format_args!("{what}.rotation"), self.rotation)?;
        check::positive(format_args!("{what}.size.x"), self.size.x)?;
        check::positive(format_args!("{what}.size.y"), self.size.y)?;
        check::color(format_args!("{what}.radiance"), self.radiance)?;
        let range = self.range.unwrap_or_else(|| self.default_range());
        check::positive(format_args!("{what}.range"), range)?;
        let BarnDoors { angle, length } =
            self.barn_doors.unwrap_or(BarnDoors { angle: 0.0, length: 0.0 });
        let cause = format_args!("is {angle}, and must be 0 or more and less than a right angle");
        check::that(
            (0.0..FRAC_PI_2).contains(&angle),
            format_args!("{what}.barn_doors.angle"),
            cause,
        )?;
        check::not_negative(format_args!("{what}.barn_doors.length"), [length])?;
        Ok(Panel {
            center: self.position,
            range,
            right: rotation * Vec3::X,
            door_depth: length * angle.cos(),
            up: rotation * Vec3::Y,
            door_slope: angle.tan(),
            radiance: self.radiance,
            two_sided: self.two_sided,
            half_size: self.size / 2.0,
        })
    }
}

pub(crate) fn panels(lights: &[AreaLight]) -> Result<Panels, Error> {
    check::within("frame.area_lights.len()", lights.len(), 0..=MAX_AREA_LIGHTS)?;
    let mut panels = Panels { count: lights.len() as u32, ..Panels::default() };
    for (at, light) in lights.iter().enumerate() {
        panels.panels[at] = light.panel(format_args!("frame.area_lights[{at}]"))?;
    }
    Ok(panels)
}
