//! Spots, and points that cast shadows.

use crate::check;
use crate::error::Error;
use crate::records::{Lamp, PointLight};
use drift_types::glam::Vec3;
use std::f32::consts::PI;

/// A spot or a point, which may cast a shadow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LocalLight {
    /// Its place, colour, range and falloff.
    pub point: PointLight,
    /// What makes it a spot.
    pub cone: Option<Cone>,
    /// Whether it asks for shadow tiles: one for a spot, and six for a point.
    pub shadow: bool,
}

/// Scales a light by `saturate((cos θ - cos outer) / (cos inner - cos outer))²`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// Where it shines. It need not be of unit length.
    pub direction: Vec3,
    /// The radians from that direction within which the light is whole.
    pub inner: f32,
    /// The radians at which it has faded to nothing: above 0, and from `inner` to π.
    pub outer: f32,
}

impl LocalLight {
    /// It shines all around.
    pub const fn point(point: PointLight) -> Self {
        Self { point, cone: None, shadow: false }
    }

    /// It shines within a [`Cone`].
    pub const fn spot(point: PointLight, direction: Vec3, inner: f32, outer: f32) -> Self {
        Self { point, cone: Some(Cone { direction, inner, outer }), shadow: false }
    }

    setters!(with_shadow => shadow: bool);

    /// Its record with no tiles, for `drift_lit::local_lights` in a shader of your own.
    pub fn record(&self) -> Result<Lamp, Error> {
        self.lamp(format_args!("light"))
    }

    pub(crate) fn lamp(&self, what: std::fmt::Arguments<'_>) -> Result<Lamp, Error> {
        self.point.check(format_args!("{what}.point"))?;
        let mut lamp = Lamp { point: self.point, cone_offset: 1.0, ..Lamp::default() };
        if let Some(Cone { direction, inner, outer }) = self.cone {
            lamp.direction = check::direction(format_args!("{what}.cone.direction"), direction)?;
            check::positive(format_args!("{what}.cone.outer"), outer)?;
            check::within(format_args!("{what}.cone.outer"), outer, 0.0..=PI)?;
            check::within(format_args!("{what}.cone.inner"), inner, 0.0..=outer)?;
            lamp.cone_scale = (inner.cos() - outer.cos()).max(1e-5).recip();
            lamp.cone_offset = -outer.cos() * lamp.cone_scale;
        }
        Ok(lamp)
    }
}
