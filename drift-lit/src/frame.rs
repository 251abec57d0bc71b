//! What a view sees in one frame.

use crate::check;
use crate::error::Error;
use crate::lights::area::AreaLight;
use crate::lights::volume::LightVolume;
use crate::records::{self, Clusters, Mover, PointLight, ShadowView, Sky, ToneMap, Volume};
use crate::shadow::SunShadows;
use drift_types::glam::camera::rh::{proj::directx, view::look_at_mat4};
use drift_types::glam::{Mat3, Mat4, Vec3};
use std::ops::Range;

/// A camera that looks along its own -z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The view matrix: a rotation and a translation.
    pub view_from_world: Mat4,
    /// Any perspective or orthographic projection to wgpu's clip space, reversed or not.
    pub clip_from_view: Mat4,
}

impl Camera {
    /// An upright perspective camera with no far plane, and a near plane at 0.1 m where depth is 0.
    /// `fov` is the vertical field of view in radians, and `aspect` is width over height.
    pub fn look_at(eye: Vec3, target: Vec3, fov: f32, aspect: f32) -> Self {
        let is_vertical = (target - eye).normalize_or_zero().y.abs() > 0.999_99;
        Self {
            view_from_world: look_at_mat4(
                eye,
                target,
                if is_vertical { Vec3::NEG_Z } else { Vec3::Y },
            ),
            clip_from_view: directx::perspective_infinite(fov, aspect, 0.1),
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::look_at(Vec3::new(0.0, 2.0, 5.0), Vec3::ZERO, 1.0, 1.0)
    }
}

/// The directional light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Towards the sun. It need not be of unit length.
    pub direction: Vec3,
    /// What a white, matt surface that faces it reflects.
    pub color: Vec3,
    /// How it casts shadows.
    pub shadows: SunShadows,
    /// The metres by which a caster must be nearer the sun than what it shadows.
    pub shadow_bias: f32,
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            direction: Vec3::new(0.5, 0.8, 0.3),
            color: Vec3::new(1.0, 0.95, 0.85),
            shadows: SunShadows::Off,
            shadow_bias: 0.02,
        }
    }
}

/// The camera and the lights of one frame, for [`View::update`](crate::View::update).
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    /// The camera.
    pub camera: Camera,
    /// The seconds that clips play by. An `f32` is good to a millisecond for two hours.
    pub time: f32,
    /// The sun.
    pub sun: Sun,
    /// The casters in a virtual shadow map that have changed since the last frame. The pages that
    /// they cross are drawn again.
    pub movers: &'a [Mover],
    /// The ambient light and the haze.
    pub sky: Sky,
    /// Any number. Without clusters, only the 256 that reach nearest to the eye shine.
    pub point_lights: &'a [PointLight],
    /// Turns `CLUSTERED` on, with slices that grow over these metres of depth. What is nearer or
    /// farther is lit too, by the first slice and the last.
    pub cluster_depths: Option<Range<f32>>,
    /// Up to 32, or any number for [`View::update_with`](crate::View::update_with). Past 32, only
    /// the `pbr` shaders with clusters have them all, and otherwise the nearest shine.
    pub area_lights: &'a [AreaLight],
    /// More point lights, which are baked far from the eye.
    pub light_volume: Option<&'a LightVolume>,
    /// Multiplies the light before tone mapping.
    pub exposure: f32,
    /// The curve of the tone mapping. [`View::update`](crate::View::update) refuses `Neutral`.
    pub tone_map: ToneMap,
}

impl Default for Frame<'_> {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            time: 0.0,
            sun: Sun::default(),
            movers: &[],
            sky: Sky::default(),
            point_lights: &[],
            cluster_depths: None,
            area_lights: &[],
            light_volume: None,
            exposure: 1.0,
            tone_map: ToneMap::default(),
        }
    }
}

impl Frame<'_> {
    /// The same with no exposure and no curve, to draw into an [`HdrTarget`](crate::HdrTarget).
    #[must_use]
    pub fn linear(&self) -> Self {
        Self { exposure: 1.0, tone_map: ToneMap::Linear, ..self.clone() }
    }

    pub(crate) fn record(&self, shadow_size: u32) -> Result<records::View, Error> {
        self.check()?;
        let Camera { view_from_world, clip_from_view } = self.camera;
        let world_from_view = view_from_world.inverse();
        let is_perspective = clip_from_view.z_axis.w != 0.0;
        let to_sun = check::direction("frame.sun.direction", self.sun.direction)?;
        let [still_shadow, moving_shadow] = match self.sun.shadows {
            SunShadows::Off => [ShadowView::default(); 2],
            SunShadows::Map { still, moving } | SunShadows::Virtual { still, moving, .. } => {
                let moving = moving.unwrap_or(still);
                still.check("frame.sun.shadows.still")?;
                moving.check("frame.sun.shadows.moving")?;
                [
                    ShadowView::fit(to_sun, still, shadow_size)?,
                    ShadowView::fit(to_sun, moving, shadow_size)?,
                ]
            }
        };
        let Range { start: near, end: far } = self.cluster_depths.clone().unwrap_or(1.0..2.0);
        let no_volume = Volume { cell_size: 1.0, fade_end: 1.0, ..Volume::default() };
        Ok(records::View {
            clip_from_world: clip_from_view * view_from_world,
            ray_from_clip: Mat3::from_mat4(world_from_view)
                * ray_in_view(clip_from_view, is_perspective),
            toward_eye: if is_perspective {
                world_from_view.w_axis
            } else {
                world_from_view.z_axis
            },
            eye: world_from_view.w_axis.truncate(),
            time: self.time,
            to_sun,
            exposure: self.exposure,
            sun_color: self.sun.color,
            tone_map: self.tone_map,
            sky: self.sky,
            still_shadow,
            moving_shadow,
            clusters: Clusters { view_from_world, clip_from_view, near, far },
            volume: self.light_volume.map_or(no_volume, |volume| volume.record),
            shadow_bias: self.sun.shadow_bias,
        })
    }

    fn check(&self) -> Result<(), Error> {
        let Camera { view_from_world, clip_from_view } = self.camera;
        for (field, matrix) in
            [("view_from_world", view_from_world), ("clip_from_view", clip_from_view)]
        {
            let what = format_args!("frame.camera.{field}");
            check::finite(what, matrix.to_cols_array())?;
            check::that(matrix.determinant() != 0.0, what, "has no inverse")?;
        }
        check::finite("frame.time", [self.time])?;
        check::color("frame.sun.color", self.sun.color)?;
        check::not_negative("frame.sun.shadow_bias", [self.sun.shadow_bias])?;
        if let SunShadows::Virtual { settings, .. } = &self.sun.shadows {
            settings.check()?;
        }
        Mover::check_all("frame.movers", self.movers)?;
        check::color("frame.sky.zenith", self.sky.zenith)?;
        check::color("frame.sky.horizon", self.sky.horizon)?;
        check::color("frame.sky.ground", self.sky.ground)?;
        check::not_negative("frame.sky.haze", [self.sky.haze])?;
        check::not_negative("frame.exposure", [self.exposure])?;
        if let Some(depths) = &self.cluster_depths {
            check::positive("frame.cluster_depths.start", depths.start)?;
            check::distances("frame.cluster_depths", depths)?;
        }
        crate::lights::point::check_all("frame.point_lights", self.point_lights)
    }
}

/// From `(x, y, 1)` in clip space to the direction that is seen there.
fn ray_in_view(projection: Mat4, is_perspective: bool) -> Mat3 {
    if !is_perspective {
        return Mat3::from_cols(Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Z);
    }
    let (x, y) = (projection.x_axis.x.recip(), projection.y_axis.y.recip());
    Mat3::from_cols(
        Vec3::X * x,
        Vec3::Y * y,
        Vec3::new(projection.z_axis.x * x, projection.z_axis.y * y, -1.0),
    )
}

impl Mover {
    fn check_all(what: &str, movers: &[Self]) -> Result<(), Error> {
        movers.iter().enumerate().try_for_each(|(at, mover)| {
            check::finite(format_args!("{what}[{at}].before"), mover.before.to_array())?;
            check::finite(format_args!("{what}[{at}].after"), mover.after.to_array())?;
            check::positive(format_args!("{what}[{at}].radius"), mover.radius)
        })
    }
}
