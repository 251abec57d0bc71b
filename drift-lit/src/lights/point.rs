//! The lists of point lights.

use crate::check;
use crate::error::Error;
use crate::records::{ClusteredLights, Falloff, MAX_PLAIN_LIGHTS, PointLight, PointLights};
use drift_types::glam::Vec3;

pub(crate) fn check_all(what: &str, lights: &[PointLight]) -> Result<(), Error> {
    lights.iter().enumerate().try_for_each(|(at, light)| light.check(format_args!("{what}[{at}]")))
}

impl PointLight {
    pub(crate) fn check(&self, what: std::fmt::Arguments<'_>) -> Result<(), Error> {
        check::finite(format_args!("{what}.position"), self.position.to_array())?;
        check::positive(format_args!("{what}.range"), self.range)?;
        check::color(format_args!("{what}.color"), self.color)
    }

    /// What a white, matt surface at `position` reflects when it faces the light.
    pub fn color_at(&self, position: Vec3) -> Vec3 {
        let metres = self.position.distance(position);
        let share = (metres / self.range).min(1.0);
        self.color
            * match self.falloff {
                Falloff::InverseSquare => {
                    (1.0 - share.powi(4)).powi(2) / (metres * metres).max(0.01)
                }
                Falloff::Smooth => (1.0 - share).powi(2),
            }
    }

    /// The metres from `position` to the nearest point that it reaches; negative within its range.
    pub(crate) fn gap_to(&self, position: Vec3) -> f32 {
        self.position.distance(position) - self.range
    }
}

impl ClusteredLights {
    pub(crate) fn new(own: &[PointLight], baked: impl Iterator<Item = PointLight>) -> Self {
        let lights = Vec::from_iter(own.iter().copied().chain(baked));
        Self { count: lights.len() as u32, first_baked: own.len() as u32, lights }
    }

    /// As many of these as the plain loop holds: those that reach nearest to the eye, in order.
    pub(crate) fn nearest(&self, eye: Vec3) -> PointLights {
        let mut chosen = Vec::from_iter(0..self.lights.len());
        if chosen.len() > MAX_PLAIN_LIGHTS {
            let gap = |&index: &usize| self.lights[index].gap_to(eye);
            chosen.select_nth_unstable_by(MAX_PLAIN_LIGHTS, |a, b| gap(a).total_cmp(&gap(b)));
            chosen.truncate(MAX_PLAIN_LIGHTS);
            chosen.sort_unstable();
        }
        PointLights {
            count: chosen.len() as u32,
            first_baked: chosen.partition_point(|&index| index < self.first_baked as usize) as u32,
            lights: std::array::from_fn(|at| {
                chosen.get(at).map_or_else(Default::default, |&index| self.lights[index])
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plain_loop_keeps_the_nearest_lights_and_knows_which_are_baked() {
        let light =
            |x: u16| PointLight { position: Vec3::X * f32::from(x), ..PointLight::default() };
        let own = Vec::from_iter((200..400).rev().map(light));
        let plain = ClusteredLights::new(&own, (0..200).map(light)).nearest(Vec3::ZERO);
        assert_eq!((plain.count, plain.first_baked), (256, 56));
        assert_eq!(
            [0, 55, 56, 255].map(|at| plain.lights[at].position.x),
            [255.0, 200.0, 0.0, 199.0]
        );
    }
}
