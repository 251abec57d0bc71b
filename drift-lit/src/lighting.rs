//! What a view sees under the `pbr` shaders, besides its frame.

use crate::check;
use crate::error::Error;
use crate::lights::environment::Environment;
use crate::lights::local::LocalLight;
use crate::material_options::Reflectivity;
use crate::records::{MAX_LOCAL_LIGHTS, PbrView};
use drift_types::glam::Vec2;

/// The rest of a [`Frame`](crate::Frame), for [`View::update_with`](crate::View::update_with). Only
/// the `pbr` shaders read it, and the default changes nothing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lighting<'a> {
    /// Takes the place of the sky's ambient light and reflection. The haze is still the sky's.
    pub environment: Option<&'a Environment>,
    /// Multiplies the environment.
    pub environment_intensity: f32,
    /// The radians by which the environment is turned about y, from +z towards +x.
    pub environment_rotation: f32,
    /// The roughness, from 0 to 1, at which the environment is shown as the sky. With `None` the
    /// frame's sky is shown. The default is 0.
    pub sky_blur: Option<f32>,
    /// Of each material that states none.
    pub reflectivity: Reflectivity,
    /// Up to 64.
    pub local_lights: &'a [LocalLight],
    /// The indices of those of the frame's `area_lights` that ask for a shadow tile.
    pub shadowed_area_lights: &'a [usize],
    /// Turns `GLASS_SHADOWS` on while the sun casts shadows, for
    /// [`View::glass_shadow_pass`](crate::View::glass_shadow_pass). A scene ignores it, and goes by
    /// whether it has glass that casts.
    pub glass_shadows: bool,
}

impl Default for Lighting<'_> {
    fn default() -> Self {
        Self {
            environment: None,
            environment_intensity: 1.0,
            environment_rotation: 0.0,
            sky_blur: Some(0.0),
            reflectivity: Reflectivity::default(),
            local_lights: &[],
            shadowed_area_lights: &[],
            glass_shadows: false,
        }
    }
}

impl<'a> Lighting<'a> {
    setters!(with_environment => environment: Option<&'a Environment>);
    setters!(with_environment_intensity => environment_intensity: f32);
    setters!(with_environment_rotation => environment_rotation: f32);
    setters!(with_sky_blur => sky_blur: Option<f32>);
    setters!(with_reflectivity => reflectivity: Reflectivity);
    setters!(with_local_lights => local_lights: &'a [LocalLight]);
    setters!(with_shadowed_area_lights => shadowed_area_lights: &'a [usize]);
    setters!(with_glass_shadows => glass_shadows: bool);

    /// Its record, with no tiles and no froxels yet, in a frame that has `area_lights`.
    pub(crate) fn record(&self, area_lights: usize) -> Result<PbrView, Error> {
        check::not_negative("lighting.environment_intensity", [self.environment_intensity])?;
        check::finite("lighting.environment_rotation", [self.environment_rotation])?;
        check::fraction("lighting.sky_blur", self.sky_blur.unwrap_or(0.0))?;
        let count = self.local_lights.len();
        check::within("lighting.local_lights.len()", count, 0..=MAX_LOCAL_LIGHTS)?;
        for (at, &index) in self.shadowed_area_lights.iter().enumerate() {
            let what = format_args!("lighting.shadowed_area_lights[{at}]");
            let cause = format_args!("is {index}, and the frame has {area_lights} area lights");
            check::that(index < area_lights, what, cause)?;
        }
        let mut record = PbrView {
            turn: Vec2::from_angle(self.environment_rotation),
            reflectivity: self.reflectivity.record("lighting.reflectivity")?,
            environment_intensity: self.environment_intensity,
            shows_environment: self.environment.is_some() && self.sky_blur.is_some(),
            sky_blur: self.sky_blur.unwrap_or(0.0),
            lamp_count: count as u32,
            ..PbrView::default()
        };
        for (at, light) in self.local_lights.iter().enumerate() {
            record.lamps[at] = light.lamp(format_args!("lighting.local_lights[{at}]"))?;
        }
        Ok(record)
    }
}
