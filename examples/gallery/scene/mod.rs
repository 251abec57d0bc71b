//! The gallery's valley, and a renderer for it. Every asset is generated, and nothing here uses a
//! file or a thread, so it runs in a window or a browser as well.

#![allow(dead_code, reason = "each program that includes this module uses a part of it")]

pub mod court;
mod crowd;
pub mod land;
pub mod maps;
pub mod noise;
#[path = "../picture.rs"]
pub mod picture;
mod renderer;
pub mod shapes;

pub use renderer::Renderer;

use drift_lit::shaders::LitKey;
use drift_lit::{
    AreaLight, Camera, Context, Error, Frame, LightVolume, Object, PointLight, ShadowLayer, Sky,
    Sphere, Sun, SunShadows,
};
use drift_runtime::Policy;
use drift_types::glam::{Vec3, vec3};

/// How to take one picture of the scene.
#[derive(Clone, Copy)]
pub struct Shot {
    pub eye: Vec3,
    pub target: Vec3,
    /// The vertical field of view, in radians.
    pub fov: f32,
    /// In seconds.
    pub time: f32,
    /// Puts the sun down and the lamps on.
    pub night: bool,
    pub shadows: SunShadows,
    /// Changes each draw's key, to turn features off.
    pub features: fn(LitKey) -> LitKey,
    /// What to do about a pipeline that is not ready.
    pub policy: Policy,
}

/// All that casts a shadow.
pub const VALLEY: Sphere = Sphere { center: vec3(0.0, 0.0, -55.0), radius: 125.0 };

impl Default for Shot {
    /// Up the road in the evening.
    fn default() -> Self {
        Self {
            eye: vec3(3.5, 5.2, 36.0),
            target: vec3(4.0, 6.2, -10.0),
            fov: 0.66,
            time: 0.0,
            night: false,
            shadows: SunShadows::Map {
                still: VALLEY,
                moving: Some(Sphere { center: vec3(0.0, 0.0, -25.0), radius: 60.0 }),
            },
            features: |key| key,
            policy: Policy::Wait,
        }
    }
}

pub struct Scene {
    pub still: Vec<Object>,
    crowd: crowd::Crowd,
    dancers: court::Dancers,
    fireflies: Vec<PointLight>,
    area_lights: [AreaLight; 1],
    lamps: LightVolume,
}

impl Scene {
    pub fn new(context: &Context) -> Result<Self, Error> {
        Ok(Self {
            still: court::still(context)?.into_iter().chain(land::objects(context)?).collect(),
            crowd: crowd::Crowd::new(context)?,
            dancers: court::Dancers::new(context)?,
            fireflies: court::fireflies(),
            area_lights: court::area_lights(),
            lamps: court::lamps(context)?,
        })
    }

    /// Each object, with the layer that it casts its shadow in.
    pub fn objects(&self) -> impl Iterator<Item = (&Object, ShadowLayer)> {
        let moving = [&self.crowd.object, &self.dancers.vine, &self.dancers.urchin];
        let still = self.still.iter().map(|object| (object, ShadowLayer::Still));
        moving.into_iter().map(|object| (object, ShadowLayer::Moving)).chain(still)
    }

    fn advance_to(&mut self, time: f32) -> Result<(), Error> {
        self.crowd.advance_to(time)?;
        self.dancers.advance_to(time)
    }

    fn frame(&self, shot: &Shot, aspect: f32) -> Frame<'_> {
        let evening = Frame {
            camera: Camera::look_at(shot.eye, shot.target, shot.fov, aspect),
            time: shot.time,
            sun: Sun {
                direction: vec3(-0.9, 0.42, 0.02),
                color: vec3(3.3, 2.25, 1.25),
                shadows: shot.shadows,
                shadow_bias: 0.04,
            },
            sky: Sky {
                zenith: vec3(0.06, 0.19, 0.52),
                horizon: vec3(0.62, 0.62, 0.68),
                ground: vec3(0.17, 0.13, 0.08),
                haze: 0.0008,
            },
            exposure: 0.62,
            ..Frame::default()
        };
        if !shot.night {
            return evening;
        }
        Frame {
            sun: Sun { color: vec3(0.07, 0.11, 0.22), ..evening.sun },
            sky: Sky {
                zenith: vec3(0.015, 0.03, 0.09),
                horizon: vec3(0.06, 0.07, 0.15),
                ground: Vec3::splat(0.01),
                ..evening.sky
            },
            point_lights: &self.fireflies,
            cluster_depths: Some(2.0..120.0),
            area_lights: &self.area_lights,
            light_volume: Some(&self.lamps),
            exposure: 1.1,
            ..evening
        }
    }
}
