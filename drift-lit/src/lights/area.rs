//! Rectangular lights.

use crate::check;
use crate::error::Error;
use crate::records::{MAX_AREA_LIGHTS, Panel, Panels, PointLight};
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
    /// Flaps on the four edges of its front.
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

impl Panel {
    /// A light with its place and its range, which are all that binning reads.
    pub(crate) fn sphere(&self) -> PointLight {
        PointLight { position: self.center, range: self.range, ..PointLight::default() }
    }

    /// How it is stored among point lights, for `stored_panel` in `drift_lit::pbr::lights`.
    pub(crate) fn rows(&self) -> [PointLight; 3] {
        [
            (self.center, self.range, self.radiance),
            (self.right, self.door_depth, self.up),
            (self.half_size.extend(self.two_sided.into()), self.door_slope, Vec3::ZERO),
        ]
        .map(|(position, range, color)| PointLight {
            position,
            range,
            color,
            ..self.sphere()
        })
    }
}

/// A frame's area lights, each with its index there. Those that the uniform holds come first.
pub(crate) struct SortedPanels(Vec<(usize, Panel)>);

impl SortedPanels {
    pub fn new(lights: &[AreaLight], eye: Vec3) -> Result<Self, Error> {
        let panels = lights.iter().enumerate();
        let panels = panels
            .map(|(at, light)| Ok((at, light.panel(format_args!("frame.area_lights[{at}]"))?)));
        let mut panels = panels.collect::<Result<Vec<_>, Error>>()?;
        if panels.len() > MAX_AREA_LIGHTS {
            let gap = |(_, panel): &(usize, Panel)| panel.sphere().gap_to(eye);
            panels.select_nth_unstable_by(MAX_AREA_LIGHTS, |a, b| gap(a).total_cmp(&gap(b)));
        }
        Ok(Self(panels))
    }

    /// The 32 that reach nearest to the eye.
    pub fn nearest(&self) -> &[(usize, Panel)] {
        &self.0[..self.0.len().min(MAX_AREA_LIGHTS)]
    }

    pub fn others(&self) -> impl Iterator<Item = &Panel> {
        self.0.iter().skip(MAX_AREA_LIGHTS).map(|(_, panel)| panel)
    }

    pub fn uniform(&self) -> Panels {
        let nearest = self.nearest();
        let panel = |at| nearest.get(at).map_or_else(Panel::default, |&(_, panel)| panel);
        Panels { count: nearest.len() as u32, panels: std::array::from_fn(panel) }
    }
}
