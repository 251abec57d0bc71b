//! A model, the light around it, and a camera that orbits it.

use crate::Result;
use drift_lit::gltf::{self, Placed};
use drift_lit::scene::{Bounds, Light, MeshOptions, Node, Ray, Renderer, Scene, Shot};
use drift_lit::{
    Camera, Context, Environment, Frame, Lighting, ShadowLayer, Sky, Sphere, Style, Sun,
    SunShadows, ToneMap,
};
use drift_runtime::Warmup;
use drift_types::glam::camera::rh::proj::directx::perspective_infinite;
use drift_types::glam::{EulerRot, Quat, Vec2, Vec3, vec2, vec3};
use std::path::PathBuf;

const FOV: f32 = 0.6;
const TO_SUN: Vec3 = vec3(-0.4, 0.7, 0.6);
const PICKED_TINT: Vec3 = vec3(1.0, 0.4, 0.1);

#[derive(clap::Args)]
pub struct Options {
    /// A .glb or a .gltf
    model: PathBuf,
    /// The seconds into its first animation
    #[arg(long, default_value_t = 0.0)]
    time: f32,
    /// The degrees by which the camera is turned about the model, to the right
    #[arg(long, default_value_t = 15.0, allow_negative_numbers = true)]
    turn: f32,
    /// The degrees by which the camera is above the model
    #[arg(long, default_value_t = 12.0, allow_negative_numbers = true)]
    tilt: f32,
    /// Multiplies the light
    #[arg(long, default_value_t = 1.0)]
    exposure: f32,
}

pub struct Studio {
    scene: Scene,
    model: Placed,
    renderer: Renderer,
    environment: Environment,
    bounds: Bounds,
    exposure: f32,
    /// The camera's turn and tilt, in radians.
    pub angles: Vec2,
    /// Multiplies the distance at which the model just fits.
    pub zoom: f32,
    pub time: f32,
    animation: usize,
    picked: Option<Node>,
}

impl Studio {
    pub fn new(
        context: &Context,
        options: &Options,
        size: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let mut scene = Scene::new(context);
        let model = gltf::load(&mut scene, None, &options.model)?;
        model.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        for &mesh in &model.meshes {
            let is_solid = scene.material(mesh)?.alpha_mode() != drift_lit::AlphaMode::Blend;
            scene.set_options(
                mesh,
                MeshOptions::default().with_shadow(is_solid.then_some(ShadowLayer::Still)),
            )?;
        }
        if model.lights.is_empty() {
            let sun = scene.add_light(None, Light::Sun(Vec3::splat(0.5)))?;
            let aim = Quat::from_rotation_arc(Vec3::Z, TO_SUN.normalize());
            scene.set_transform(sun, drift_lit::scene::Transform::IDENTITY.with_rotation(aim))?;
        }
        // The frame holds the model through all of its first animation.
        let mut bounds = Bounds::EMPTY;
        for step in 0..=16 {
            if let Some(first) = model.animations.first() {
                first.apply(&mut scene, first.duration() * step as f32 / 16.0)?;
            }
            bounds = bounds.union(scene.bounds(None)?);
        }
        Ok(Self {
            renderer: Renderer::new(context, size, format)?,
            environment: Environment::from_radiance(context, 128, surroundings)?,
            bounds: if bounds.radius() > 0.0 {
                bounds
            } else {
                Bounds::around(Vec3::ZERO, Vec3::ONE)
            },
            exposure: options.exposure,
            angles: vec2(options.turn.to_radians(), options.tilt.to_radians()),
            zoom: 1.0,
            time: options.time,
            animation: 0,
            picked: None,
            scene,
            model,
        })
    }

    pub fn warm(&mut self) -> Result<Warmup> {
        let shot = shot(self.frame(), &self.environment);
        Ok(self.renderer.warm(&mut self.scene, &shot)?)
    }

    pub fn draw(&mut self, output: &wgpu::TextureView) -> Result<()> {
        if let Some(animation) = self.model.animations.get(self.animation) {
            let duration = animation.duration();
            let time = if self.time > duration && duration > 0.0 {
                self.time % duration
            } else {
                self.time
            };
            animation.apply(&mut self.scene, time)?;
        }
        self.renderer.resize([output.texture().width(), output.texture().height()])?;
        let shot = shot(self.frame(), &self.environment);
        Ok(self.renderer.draw(&mut self.scene, &shot, output).map(drop)?)
    }

    /// Goes on to the next animation, and returns its name.
    pub fn next_animation(&mut self) -> Option<&str> {
        self.animation = (self.animation + 1).checked_rem(self.model.animations.len())?;
        self.time = 0.0;
        Some(self.model.animations[self.animation].name())
    }

    /// Tints the mesh at a pixel, and says what was hit.
    pub fn pick(&mut self, pixel: Vec2) -> Result<String> {
        let ray = Ray::through_pixel(&self.frame().camera, pixel, self.renderer.target().size());
        let hit = self.scene.pick(ray)?.first().copied();
        if let Some(before) = std::mem::replace(&mut self.picked, hit.map(|hit| hit.node)) {
            self.scene.set_style(before, &Style::default())?;
        }
        let Some((hit, surface)) = hit.and_then(|hit| Some((hit, hit.surface?))) else {
            return Ok("nothing".into());
        };
        self.scene.set_style(hit.node, &Style { tint: PICKED_TINT, ..Style::default() })?;
        Ok(format!(
            "{} triangle {} at {:.0} cm",
            self.scene.name(hit.node)?,
            surface.triangle,
            hit.distance * 100.0
        ))
    }

    fn frame(&self) -> Frame<'static> {
        let (center, radius) = (self.bounds.center(), self.bounds.radius());
        let [width, height] = self.renderer.target().size().map(|side| side as f32);
        let narrowest = ((FOV / 2.0).tan() * (width / height).min(1.0)).atan();
        let distance = radius / narrowest.sin() * self.zoom;
        let back = Quat::from_euler(EulerRot::YXZ, self.angles.x, -self.angles.y, 0.0) * Vec3::Z;
        let clip_from_view = perspective_infinite(FOV, width / height, distance / 100.0);
        let shadows = SunShadows::Map { still: Sphere { center, radius }, moving: None };
        Frame {
            camera: Camera {
                clip_from_view,
                ..Camera::look_at(center + back * distance, center, FOV, 1.0)
            },
            sun: Sun { color: Vec3::ZERO, shadows, shadow_bias: radius / 200.0, ..Sun::default() },
            sky: Sky::flat(Vec3::ZERO),
            exposure: self.exposure,
            tone_map: ToneMap::Neutral,
            ..Frame::default()
        }
    }
}

fn shot<'a>(frame: Frame<'a>, environment: &'a Environment) -> Shot<'a> {
    Shot::from(frame)
        .with_lighting(Lighting::default().with_environment(environment).with_sky_blur(0.5))
}

/// A blue sky over brown ground, with a sharp horizon and two soft lamps, so that reflections show which
/// way they point.
fn surroundings(direction: Vec3) -> Vec3 {
    let sky = vec3(0.8, 0.82, 0.85).lerp(vec3(0.3, 0.45, 0.8), direction.y.abs().sqrt());
    let lamp = |toward: Vec3| ((direction.dot(toward.normalize()) - 0.96) * 100.0).clamp(0.0, 1.0);
    let lamps = 6.0 * lamp(TO_SUN) + 3.0 * lamp(vec3(0.9, 0.35, 0.2));
    if direction.y > 0.0 { sky + lamps } else { vec3(0.3, 0.26, 0.22) }
}
