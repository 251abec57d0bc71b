//! A lamp in a ring of pillars, seen from where all of its light is baked.

use super::{Exhibit, Moment, POSED, Viewer, room};
use crate::scene::shapes::Shape;
use drift_lit::scene::{Scene, Shot};
use drift_lit::{
    Bloom, Context, Error, Falloff, Frame, LightVolume, LightVolumeDescriptor, MaterialOptions,
    PointLight,
};
use drift_types::glam::{Vec3, vec3};
use std::f32::consts::TAU;

const PILLARS: u32 = 7;
const RADIUS: f32 = 0.26;
const HEIGHT: f32 = 1.5;
const LAMP: Vec3 = vec3(0.0, 1.0, 0.0);
const LAMP_RADIUS: f32 = 0.12;
/// It is larger than the lamp, so that a penumbra spans several samples.
const SOURCE_RADIUS: f32 = 0.35;

struct Shrine {
    scene: Scene,
    /// With no occlusion, and with it.
    volumes: [LightVolume; 2],
}

pub fn make(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    let angles = (0..PILLARS).map(|at| (at as f32 + 0.5) / PILLARS as f32 * TAU);
    let feet = Vec::from_iter(angles.map(|angle| vec3(angle.sin(), 0.0, angle.cos()) * 1.4));
    let pillars = feet.iter().fold(Shape::default(), |shape, &foot| {
        let top = foot.with_y(HEIGHT);
        shape.limb([20, 1], top, foot, |_| RADIUS).ball(10, top, Vec3::splat(RADIUS))
    });
    let mut scene = room::paved(context)?;
    room::add(
        &mut scene,
        &pillars,
        &room::paint(context, Vec3::splat(0.55), 0.8, Default::default())?,
    )?;
    let glow = room::paint(
        context,
        vec3(9.0, 5.0, 2.0),
        1.0,
        MaterialOptions::default().with_unlit(true),
    )?;
    room::add(&mut scene, &Shape::default().ball(10, LAMP, Vec3::splat(LAMP_RADIUS)), &glow)?;

    // The floor shades nothing, so leaving it out saves the short steps of every march along it.
    let distance = |at: Vec3| {
        let to_axis = |foot: &Vec3| at.distance(foot.with_y(at.y.min(HEIGHT)));
        feet.iter().map(to_axis).fold(f32::MAX, f32::min) - RADIUS
    };
    let color = vec3(7.0, 3.8, 1.5);
    let lights = &[PointLight { position: LAMP, range: 5.0, color, falloff: Falloff::Smooth }];
    let volume = LightVolumeDescriptor { lights, spacing: 0.16, fade: 0.5..1.0 };
    let volumes = [
        LightVolume::bake(context, &volume, |at| distance(at) < 0.0)?,
        LightVolume::bake_occluded(context, &volume, SOURCE_RADIUS, distance)?,
    ];
    Ok(Box::new(Shrine { scene, volumes }))
}

impl Exhibit for Shrine {
    fn show(&mut self, moment: Moment, viewer: Viewer<'_>) -> Result<(), Error> {
        let (sin, cos) = (0.1 * (moment.time - POSED)).sin_cos();
        let frame = room::night(moment, vec3(6.5 * sin, 5.5, 6.5 * cos), Vec3::Y * 0.2);
        let light_volume = Some(&self.volumes[usize::from(moment.is_on)]);
        viewer(
            &mut self.scene,
            &Shot::from(Frame { light_volume, ..frame }).with_bloom(Bloom::default()),
        )
    }
}
