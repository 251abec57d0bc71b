//! Glass, and the shadows of stained glass.

use super::pair::{motionless, pair};
use super::{Exhibit, room};
use crate::scene::noise::paving;
use crate::scene::{maps, shapes::Shape};
use drift_lit::{Context, Encoding, Error, Glass, Layer, Material, MaterialDescriptor, Substance};
use drift_types::glam::{Vec2, Vec3, vec3};

/// A clear ball and a frosted one, before a row of posts.
pub fn balls(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    pair(context, (Vec3::Y * 0.5, vec3(0.0, 0.5, 2.7)), |scene, is_on| {
        let colors = [vec3(0.7, 0.08, 0.05), vec3(0.8, 0.55, 0.05), vec3(0.03, 0.2, 0.55)];
        for at in 0..13 {
            let foot = vec3(at as f32 * 0.3 - 1.8, 0.0, -1.0);
            let post = Shape::default().limb([12, 1], foot + Vec3::Y * 1.6, foot, |_| 0.07);
            room::add(
                scene,
                &post,
                &room::paint(context, colors[at % 3], 0.5, Default::default())?,
            )?;
        }
        let clear = Glass::default().with_thickness(0.35);
        let kinds = [(-0.55, vec3(0.85, 1.0, 0.95), 0.0), (0.55, vec3(1.0, 0.85, 0.7), 0.4)];
        for (x, tint, frost) in kinds {
            let ball = Shape::default().ball(32, vec3(x, 0.5, 0.0), Vec3::splat(0.5));
            let options = room::made_of(Substance::Glass(clear.with_frost(frost)), is_on)
                .with_one_sided(true);
            room::add(scene, &ball, &room::paint(context, tint, 0.12 + 0.6 * frost, options)?)?;
        }
        Ok(motionless())
    })
}

/// A window whose colours fall on the floor and on a ball.
pub fn window(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    let colors =
        [vec3(1.0, 0.1, 0.08), vec3(1.0, 0.75, 0.1), vec3(0.1, 0.35, 1.0), vec3(0.15, 0.9, 0.3)];
    let stained = |uv: Vec2| {
        let (joint, pane) = paving(uv, 4);
        let is_lead = joint < 0.07 || (uv - 0.5).abs().max_element() > 0.48;
        (colors[(pane * 4.0) as usize] * f32::from(!is_lead)).extend(1.0)
    };
    let map = maps::map(context, Encoding::Srgb, &[maps::image(256, stained)])?;
    let layers = &[Layer { roughness: 0.2, ..Layer::DEFAULT }];
    let window = MaterialDescriptor { layers, albedo_map: Some(&map), ..Default::default() };
    let glass = room::made_of(Substance::Glass(Glass::default()), true);
    let window = Material::with_options(context, &window, &glass)?;
    pair(context, (vec3(0.2, 0.55, -0.2), vec3(1.9, 1.7, 3.2)), |scene, is_on| {
        let pane =
            Shape::default().card(vec3(-0.8, 0.85, 0.0), vec3(0.2, 0.0, -0.8), Vec3::Y * 0.85);
        let pane = room::add(scene, &pane, &window)?;
        if !is_on {
            scene.set_options(pane, Default::default())?;
        }
        let ball = Shape::default().ball(24, vec3(0.2, 0.3, -0.5), Vec3::splat(0.3));
        room::add(scene, &ball, &room::paint(context, Vec3::splat(0.7), 0.6, Default::default())?)?;
        Ok(motionless())
    })
}
