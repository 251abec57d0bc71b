//! What a node can be besides a mesh: a light or a camera.

use crate::check;
use crate::error::Error;
use crate::frame::{Camera, Sun};
use crate::lights::local::{Cone, LocalLight};
use crate::records::{Falloff, MAX_LOCAL_LIGHTS, PointLight};
use drift_types::glam::camera::rh::proj::directx::{
    orthographic, perspective, perspective_infinite,
};
use drift_types::glam::camera::rh::view::look_to_mat4;
use drift_types::glam::{Affine3A, Vec3};

/// A frame has one sun. Each further one is a point this far from the eye, which has all but none of
/// its falloff still ahead of it.
const FAR_AWAY: f32 = 1e5;
const ENDLESS: f32 = 1e9;

/// A light that follows a node, and is out while that is hidden. The node's scale changes neither its
/// range nor its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Light {
    /// It shines along the node's -z, with this [colour](Sun::color). The oldest takes the direction and
    /// the colour of the frame's sun, and has its shadows. Any others cast none.
    Sun(Vec3),
    /// Its position and its cone's direction are in the node's space.
    Local(LocalLight),
}

/// What a camera sees along its node's -z, with +y up. Distances are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Things shrink with distance.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f32,
        /// The distance of the near plane.
        near: f32,
        /// That of the far plane, which may be infinite.
        far: f32,
    },
    /// Things keep their size.
    Orthographic {
        /// The height of what it sees.
        height: f32,
        /// The distance of the near plane.
        near: f32,
        /// That of the far plane.
        far: f32,
    },
}

impl Light {
    pub(super) fn check(&self) -> Result<(), Error> {
        match self {
            Self::Sun(color) => check::color("light", *color),
            Self::Local(light) => light.record().map(drop),
        }
    }
}

impl Projection {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let (Self::Perspective { near, far, .. } | Self::Orthographic { near, far, .. }) = *self;
        match *self {
            Self::Perspective { fov, .. } => {
                let cause = format_args!("is {fov}, and must be above 0 and below π");
                check::that(fov > 0.0 && fov < std::f32::consts::PI, "projection.fov", cause)?;
                check::positive("projection.near", near)?;
            }
            Self::Orthographic { height, .. } => {
                check::positive("projection.height", height)?;
                check::finite("projection", [near, far])?;
            }
        }
        let cause = format_args!("is {far}, and must be beyond the near plane at {near}");
        check::that(far > near, "projection.far", cause)
    }

    pub(super) fn camera(&self, world: Affine3A, aspect: f32) -> Result<Camera, Error> {
        check::positive("aspect", aspect)?;
        let axes = world.matrix3;
        let forward = check::direction("the camera's z axis", (-axes.z_axis).into())?;
        let right = check::direction("the camera's x axis", forward.cross(axes.y_axis.into()))?;
        let clip_from_view = match *self {
            Self::Perspective { fov, near, far: f32::INFINITY } => {
                perspective_infinite(fov, aspect, near)
            }
            Self::Perspective { fov, near, far } => perspective(fov, aspect, near, far),
            Self::Orthographic { height, near, far } => {
                let (x, y) = (height * aspect / 2.0, height / 2.0);
                orthographic(-x, x, -y, y, near, far)
            }
        };
        let view_from_world = look_to_mat4(world.translation.into(), forward, right.cross(forward));
        Ok(Camera { view_from_world, clip_from_view })
    }
}

/// The lights of a frame and of its scene together.
pub(super) struct Gathered {
    pub sun: Sun,
    pub points: Vec<PointLight>,
    pub locals: Vec<LocalLight>,
}

impl Gathered {
    /// Adds `lights`, oldest first. Of those that need to be local lights, the ones that reach nearest
    /// to `eye` take what room there is.
    pub fn with(mut self, lights: impl Iterator<Item = (Light, Affine3A)>, eye: Vec3) -> Self {
        let (mut has_sun, mut locals) = (false, Vec::new());
        for (light, world) in lights {
            let aim = |direction| world.transform_vector3(direction).try_normalize();
            match light {
                Light::Sun(color) => match aim(Vec3::Z) {
                    Some(direction) if !std::mem::replace(&mut has_sun, true) => {
                        self.sun = Sun { direction, color, ..self.sun };
                    }
                    Some(direction) => {
                        let (position, falloff) = (eye + direction * FAR_AWAY, Falloff::Smooth);
                        self.points.push(PointLight { position, range: ENDLESS, color, falloff });
                    }
                    None => {}
                },
                Light::Local(mut light) => {
                    light.point.position = world.transform_point3(light.point.position);
                    match light.cone {
                        None if light.shadow => locals.push(light),
                        None => self.points.push(light.point),
                        Some(cone) => locals.extend(aim(cone.direction).map(|direction| {
                            LocalLight { cone: Some(Cone { direction, ..cone }), ..light }
                        })),
                    }
                }
            }
        }
        let room = MAX_LOCAL_LIGHTS.saturating_sub(self.locals.len());
        if locals.len() > room {
            locals.sort_by(|a, b| a.point.gap_to(eye).total_cmp(&b.point.gap_to(eye)));
        }
        self.locals.extend(locals.into_iter().take(room));
        self
    }
}
