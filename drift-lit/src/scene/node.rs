//! A node's handle, and its place under its parent.

use crate::check;
use crate::error::Error;
use drift_types::glam::{Affine3A, Quat, Vec3};

/// A node of a [`Scene`](super::Scene). Once it is removed, and in any other scene, it is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    /// No two nodes have the same, and a later node has a higher one.
    pub(super) serial: u64,
    pub(super) index: u32,
}

/// From a node's space to its parent's: it scales, then rotates, and then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's space.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// It may be zero, or negative to mirror.
    pub scale: Vec3,
}

impl Transform {
    /// It changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// It only translates.
    pub const fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    setters!(with_translation => translation: Vec3, with_rotation => rotation: Quat);
    setters!(with_scale => scale: Vec3);

    /// The same as a matrix.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub(super) fn checked(self) -> Result<Self, Error> {
        check::finite("transform.translation", self.translation.to_array())?;
        check::finite("transform.scale", self.scale.to_array())?;
        Ok(self.with_rotation(check::rotation("transform.rotation", self.rotation)?))
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec3> for Transform {
    fn from(translation: Vec3) -> Self {
        Self::at(translation)
    }
}
