//! Boxes along the axes.

use drift_types::glam::{Affine3A, Mat3A, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds nothing, and changes no [union](Self::union).
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box that reaches `half` to each side of `center`.
    pub fn around(center: Vec3, half: Vec3) -> Self {
        Self { min: center - half, max: center + half }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Its middle, or the origin if it is empty.
    pub fn center(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min.midpoint(self.max) }
    }

    /// The radius of the sphere about its middle that holds it.
    pub fn radius(&self) -> f32 {
        if self.is_empty() { 0.0 } else { self.min.distance(self.max) / 2.0 }
    }

    /// The least box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The least box that holds it after `transform`.
    #[must_use]
    pub fn transformed(self, transform: Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let Mat3A { x_axis, y_axis, z_axis } = transform.matrix3;
        let stretch = Mat3A::from_cols(x_axis.abs(), y_axis.abs(), z_axis.abs());
        let half = stretch * ((self.max - self.min) / 2.0);
        Self::around(transform.transform_point3(self.center()), half)
    }

    /// The box of every sum of a point from each.
    pub(super) fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    pub(super) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(super) fn with(self, point: Vec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    /// Half of its surface, to which the chance that a ray meets it is in proportion.
    pub(super) fn area(&self) -> f32 {
        let size = (self.max - self.min).max(Vec3::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

impl FromIterator<Vec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = Vec3>>(points: I) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl FromIterator<Self> for Bounds {
    fn from_iter<I: IntoIterator<Item = Self>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
