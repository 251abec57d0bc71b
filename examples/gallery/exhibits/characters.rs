//! Hair, skin and an eye, at their real sizes.

use super::pair::{motionless, pair};
use super::{Exhibit, room};
use crate::scene::maps;
use crate::scene::noise::{Dice, clouds, ramp};
use crate::scene::shapes::{Shape, globe};
use drift_lit::scene::Transform;
use drift_lit::{
    Context, Encoding, Error, Eye, Hair, Layer, Material, MaterialDescriptor, Substance, Subsurface,
};
use drift_types::glam::{Quat, Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};

const HEAD: Vec3 = vec3(0.0, 1.6, 0.0);
const FLESH: Vec3 = vec3(0.62, 0.36, 0.26);

/// A mannequin's head and neck, which face +z.
fn head() -> Shape {
    let face = |uv: Vec2| {
        let out = globe(vec2(uv.x + 0.5, uv.y));
        let bump = |center: Vec2, size: Vec2| {
            let offset = (vec2(out.x.abs(), out.y) - center) / size;
            (-offset.length_squared()).exp() * ramp(0.0, 0.5, out.z)
        };
        let relief = 0.022 * bump(vec2(0.0, -0.18), vec2(0.15, 0.13))
            + 0.011 * bump(vec2(0.0, 0.03), vec2(0.1, 0.2))
            - 0.011 * bump(vec2(0.36, 0.12), vec2(0.22, 0.12))
            + 0.008 * bump(vec2(0.0, -0.43), vec2(0.24, 0.04))
            + 0.009 * bump(vec2(0.0, -0.52), vec2(0.2, 0.045))
            + 0.012 * bump(vec2(0.0, -0.76), vec2(0.3, 0.12));
        HEAD + out * vec3(0.078, 0.11, 0.092) + Vec3::Z * relief
    };
    let neck = |down: f32| 0.048 + 0.1 * down.powi(5);
    Shape::default().surface([192, 128], face).limb([32, 12], HEAD, HEAD - Vec3::Y * 0.22, neck)
}

/// Wavy locks, from behind.
pub fn hair(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    let (mut dice, mut locks) = (Dice(900), Shape::default());
    for _ in 0..900 {
        let (around, lift) = (dice.between(-2.4, 2.4), dice.between(1.04, 1.14));
        let (length, phase) = (dice.between(0.1, 0.14), around * 2.0 + dice.between(0.0, 0.9));
        locks = locks.surface([1, 40], |uv| {
            let (down, fall) = ((uv.y * PI).min(PI / 2.0), (2.0 * uv.y - 1.0).max(0.0));
            let wave = 0.006 * uv.y * (phase + 20.0 * uv.y).sin();
            let (sin, cos) = (around + 0.03 * (0.5 - uv.x) * (1.0 - fall.powi(4))).sin_cos();
            let out = vec3(0.078 * sin, 0.0, -0.092 * cos) * (lift * down.sin() + 12.0 * wave);
            HEAD + out + Vec3::Y * (0.11 * lift * down.cos() - fall * length)
        });
    }
    pair(context, (Vec3::Y * 1.6, vec3(-0.4, 0.2, 0.25)), |scene, is_on| {
        let options = room::made_of(Substance::Hair(Hair::default()), is_on);
        let flesh = room::paint(context, FLESH, 0.5, Default::default())?;
        let auburn = room::paint(context, vec3(0.25, 0.07, 0.02), 0.33, options)?;
        for node in [room::add(scene, &head(), &flesh)?, room::add(scene, &locks, &auburn)?] {
            scene.set_transform(
                node,
                Transform::default().with_rotation(Quat::from_rotation_y(1.7)),
            )?;
        }
        Ok(motionless())
    })
}

pub fn wrapped_skin(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    skin(context, Subsurface::default().with_distances(Vec3::ZERO), false)
}

pub fn blurred_skin(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    skin(context, Subsurface::default(), true)
}

/// A face with pores, in the sun or under the shadows of a blind.
fn skin(
    context: &Context,
    skin: Subsurface<'_>,
    has_blind: bool,
) -> Result<Box<dyn Exhibit>, Error> {
    let pores: maps::Pattern =
        |uv| (FLESH * (0.9 + 0.2 * clouds(uv, 6, 3)), 0.004 * clouds(uv, 40, 2));
    let [albedo, normals] = maps::albedo_and_normals(context, &[pores])?;
    let flesh = MaterialDescriptor {
        layers: &[Layer { roughness: 0.5, repeat: 4.0, ..Layer::DEFAULT }],
        albedo_map: Some(&albedo),
        normal_map: Some(&normals),
        ..Default::default()
    };
    pair(context, (HEAD + vec3(0.0, -0.015, 0.06), vec3(0.02, 0.03, 0.3)), |scene, is_on| {
        let options = room::made_of(Substance::Skin(skin), is_on);
        let head = room::add(scene, &head(), &Material::with_options(context, &flesh, &options)?)?;
        if !has_blind {
            // A shadow would cut off the light that wraps.
            return scene.set_options(head, Default::default()).map(|()| motionless());
        }
        let slats = (0..4).fold(Shape::default(), |slats, at| {
            let center = HEAD + vec3(-0.18, 0.1 + 0.05 * at as f32, 0.12);
            slats.card(center, Vec3::Z * 0.1, Vec3::Y * 0.008)
        });
        room::add(scene, &slats, &room::paint(context, Vec3::ONE, 0.8, Default::default())?)?;
        Ok(motionless())
    })
}

/// An eyeball of ten times the size, since the camera's near plane is at 0.1 m.
pub fn eye(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    const RADIUS: f32 = 0.012;
    let front = |uv: Vec2| {
        let (out, around) = ((uv - 0.5).length() / 0.25, (uv - 0.5).to_angle() / TAU);
        let fibres = 0.3 + 1.4 * clouds(vec2(around, 0.04 * out), 48, 2);
        let iris = vec3(0.3, 0.17, 0.03).lerp(vec3(0.05, 0.2, 0.28), ramp(0.4, 0.62, out)) * fibres;
        let iris = iris * ramp(0.3, 0.34, out) * (1.0 - 0.8 * ramp(0.82, 0.98, out));
        let white = vec3(0.75, 0.72, 0.7).lerp(vec3(0.7, 0.45, 0.42), ramp(1.4, 2.4, out));
        iris.lerp(white, ramp(0.97, 1.06, out)).extend(1.0)
    };
    let map = maps::map(context, Encoding::Srgb, &[maps::image(512, front)])?;
    let mut ball = Shape::default().surface([96, 96], |uv| {
        let out = Quat::from_rotation_x(PI / 2.0) * globe(uv);
        let cornea = (1.0 - 4.0 * out.truncate().length_squared()).max(0.0) * out.z.max(0.0);
        RADIUS * (out + Vec3::Z * 0.12 * cornea)
    });
    for vertex in &mut ball.vertices {
        vertex.uv = 0.5 + vec2(0.5, -0.5) * vertex.position.truncate() / RADIUS;
    }
    let layers = &[Layer { roughness: 0.12, ..Layer::DEFAULT }];
    let wet = MaterialDescriptor { layers, albedo_map: Some(&map), ..Default::default() };
    pair(context, (HEAD, vec3(-0.31, 0.08, 0.32)), |scene, is_on| {
        let options = room::made_of(Substance::Eye(Eye::default()), is_on);
        let eye = room::add(scene, &ball, &Material::with_options(context, &wet, &options)?)?;
        scene.set_transform(eye, Transform::at(HEAD).with_scale(Vec3::splat(10.0)))?;
        Ok(motionless())
    })
}
