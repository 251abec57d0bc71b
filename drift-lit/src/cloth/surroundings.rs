//! What acts on a cloth.

use super::descriptor::FARTHEST;
use crate::check;
use crate::error::Error;
use crate::records::{Collider, MAX_COLLIDERS, MAX_JOINTS};
use drift_types::glam::{Affine3A, Vec3};
use std::fmt::Arguments;

/// The most gravity or wind. It keeps their squares far from overflowing.
const STRONGEST: f32 = 1e6;

/// What acts on a cloth over one [step](crate::Cloth::step). All of it is in the space of the object
/// that draws the cloth. Joints and colliders move evenly from where the last step had them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// In metres a second, each second. The default is 9.81, downwards.
    pub gravity: Vec3,
    /// The velocity of the air, which drags on the cloth even when it is still.
    pub wind: Vec3,
    /// Up to 32. Keep their order from step to step.
    pub colliders: &'a [Collider],
    /// As for [`Object::set_joints`](crate::Object::set_joints), or empty for the pose at rest.
    pub joints: &'a [Affine3A],
}

impl Default for Surroundings<'_> {
    fn default() -> Self {
        Self { gravity: Vec3::NEG_Y * 9.81, wind: Vec3::ZERO, colliders: &[], joints: &[] }
    }
}

impl<'a> Surroundings<'a> {
    setters!(with_gravity => gravity: Vec3, with_wind => wind: Vec3);
    setters!(with_colliders => colliders: &'a [Collider], with_joints => joints: &'a [Affine3A]);

    pub(super) fn check(&self, joint_count: usize) -> Result<(), Error> {
        for (field, vector) in [("gravity", self.gravity), ("wind", self.wind)] {
            check::finite(format_args!("surroundings.{field}"), vector.to_array())?;
            let what = format_args!("surroundings.{field}.length()");
            check::within(what, vector.length(), 0.0..=STRONGEST)?;
        }
        check::within("surroundings.colliders.len()", self.colliders.len(), 0..=MAX_COLLIDERS)?;
        for (at, collider) in self.colliders.iter().enumerate() {
            let what = format_args!("surroundings.colliders[{at}]");
            check_near(format_args!("{what}.start"), &collider.start.to_array())?;
            check_near(format_args!("{what}.end"), &collider.end.to_array())?;
            check::positive(format_args!("{what}.radius"), collider.radius)?;
            check_near(format_args!("{what}.radius"), &[collider.radius])?;
        }
        if !self.joints.is_empty() {
            check::within(
                "surroundings.joints.len()",
                self.joints.len(),
                joint_count..=MAX_JOINTS,
            )?;
        }
        self.joints.iter().enumerate().try_for_each(|(at, joint)| {
            check_near(format_args!("surroundings.joints[{at}]"), &joint.to_cols_array())
        })
    }
}

fn check_near(what: Arguments<'_>, numbers: &[f32]) -> Result<(), Error> {
    check::finite(what, numbers)?;
    let largest = numbers.iter().fold(0f32, |largest, number| largest.max(number.abs()));
    let cause = format_args!("reaches {largest:e}, and must stay within {FARTHEST:e}");
    check::that(largest <= FARTHEST, what, cause)
}
