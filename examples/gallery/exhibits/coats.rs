//! The overlay and the crossfade, on chessmen.

use super::pair::{motionless, pair};
use super::{Exhibit, POSED, room};
use crate::scene::noise::{clouds, ramp};
use crate::scene::{maps, shapes::Shape};
use drift_lit::scene::{self, MeshOptions};
use drift_lit::{Context, Crossfade, Encoding, Error, Overlay, OverlayStyle, ShadowLayer, Style};
use drift_types::glam::{Vec3, vec3};

const CAMERA: (Vec3, Vec3) = (vec3(0.0, 0.5, 0.0), vec3(0.3, 0.6, 2.6));

fn pawn(foot: Vec3, detail: u32) -> Shape {
    let profile = |down: f32| 0.07 + 0.22 * down.powi(4) + 0.1 * (1.0 - ramp(0.0, 0.15, down));
    let body = Shape::default().limb([2 * detail, detail], foot + Vec3::Y * 0.72, foot, profile);
    body.ball(detail, foot + Vec3::Y * 0.85, Vec3::splat(0.19))
}

/// A flash, a rim, and embers that creep.
pub fn overlay(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    let veins = |uv| Vec3::ONE.extend(1.0 - ramp(0.0, 0.06, (clouds(uv, 4, 3) - 0.5).abs()));
    let veins = maps::map(context, Encoding::Srgb, &[maps::image(256, veins)])?;
    let style = |color| OverlayStyle::default().with_color(color);
    pair(context, CAMERA, |scene, is_on| {
        let (flash, embers) = (style(vec3(0.9, 0.04, 0.03)), style(vec3(6.0, 1.6, 0.15)));
        let overlays = [
            Overlay::new(context, &flash, None)?,
            Overlay::new(
                context,
                &style(vec3(0.4, 3.0, 6.0)).with_rim(1.0).with_rim_power(3.0),
                None,
            )?,
            Overlay::new(context, &embers, Some(&veins))?,
        ];
        let ebony = room::paint(context, Vec3::splat(0.04), 0.35, Default::default())?;
        for (x, overlay) in [-0.75, 0.0, 0.75].into_iter().zip(&overlays) {
            let node = room::add(scene, &pawn(Vec3::X * x, 24), &ebony)?;
            scene.set_overlay(node, is_on.then_some(overlay))?;
        }
        Ok(Box::new(move |_, time| {
            overlays[0].set_style(&flash.with_opacity(0.5 * (1.0 - time.rem_euclid(1.0))))?;
            overlays[2].set_style(&embers.with_offset([0.0, 0.05 * time].into()))
        }))
    })
}

/// A coarse crowd gives way to a fine one, while one of each is itself half gone.
pub fn crossfade(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    pair(context, CAMERA, |scene, is_on| {
        let mut crowd = |detail, color| {
            let shape = scene::Shape::new(context, &pawn(Vec3::ZERO, detail).descriptor())?;
            let material = room::paint(context, color, 0.4, Default::default())?;
            let crowd = scene.add_crowd(None, &shape, &material, None)?;
            scene.set_options(crowd, MeshOptions::default().with_shadow(ShadowLayer::Moving))?;
            for (x, opacity) in [(-0.75, 1.0), (0.0, 1.0), (0.75, 0.5)] {
                let instance = scene.add_instance(crowd, crowd)?;
                scene.set_transform(instance, Vec3::X * x)?;
                scene.set_style(instance, &Style { opacity, ..Style::default() })?;
            }
            Ok::<_, Error>(crowd)
        };
        let coarse = crowd(3, vec3(0.6, 0.08, 0.04))?;
        if !is_on {
            return Ok(motionless());
        }
        let fine = crowd(24, vec3(0.05, 0.25, 0.7))?;
        Ok(Box::new(move |scene, time| {
            let fade = Crossfade::new(0.5 - 0.5 * (time - POSED).sin());
            scene.set_crossfade(coarse, fade)?;
            scene.set_crossfade(fine, fade.with_complement(true))
        }))
    })
}
