//! The exhibits on the paved court, and the lights of the night.

use super::land::{COURT, ROAD_HALF_WIDTH, ground, road_x};
use super::maps::image;
use super::noise::{Dice, ramp};
use super::shapes::{Shape, globe};
use drift_lit::{
    AreaLight, BarnDoors, Context, Error, Falloff, Harmonics, Layer, LightVolume,
    LightVolumeDescriptor, Lightmap, LightmapTexel, Material, MaterialDescriptor, Mesh,
    MeshDescriptor, MorphVertex, Object, PointLight, Shading, SkinVertex, Style,
};
use drift_types::glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use std::f32::consts::{PI, TAU};

/// Where each exhibit stands, from the middle of the court.
pub const BRASS: Vec3 = vec3(0.0, 0.0, 0.0);
pub const PEARL: Vec3 = vec3(-4.5, 0.0, 2.5);
pub const GHOST: Vec3 = vec3(4.5, 0.0, 3.0);
pub const VINE: Vec3 = vec3(-4.0, 0.0, -3.0);
pub const URCHIN: Vec3 = vec3(0.0, 0.0, 5.5);
pub const DAIS: Vec3 = vec3(4.5, 0.0, -2.0);
pub const SCREEN: Vec3 = vec3(0.0, 0.0, -5.0);

const VINE_JOINTS: usize = 8;
const VINE_HEIGHT: f32 = 3.2;
const LAMPLIGHT: Vec3 = vec3(1.0, 0.45, 0.13);

/// Makes an object at `place` on the court.
fn exhibit(
    context: &Context,
    place: Vec3,
    mesh: &Mesh,
    material: &MaterialDescriptor<'_>,
) -> Result<Object, Error> {
    let mut object = Object::new(context, mesh, &Material::new(context, material)?)?;
    object.set_transform(Affine3A::from_translation(COURT + place))?;
    Ok(object)
}

fn glossy(color: Vec3) -> [Layer; 1] {
    [Layer { color, roughness: 0.35, ..Layer::DEFAULT }]
}

fn plain(layers: &[Layer]) -> MaterialDescriptor<'_> {
    MaterialDescriptor { layers, ..Default::default() }
}

/// The exhibits that do not move.
pub fn still(context: &Context) -> Result<Vec<Object>, Error> {
    let ball = Shape::default().ball(32, Vec3::Y, Vec3::ONE).upload(context)?;
    let metal =
        [Layer { color: vec3(0.95, 0.62, 0.25), roughness: 0.25, metallic: 1.0, ..Layer::DEFAULT }];
    let shading = Shading::Anisotropic { strength: 0.8, rotation: 0.0 };
    let brass = exhibit(context, BRASS, &ball, &MaterialDescriptor { shading, ..plain(&metal) })?;

    let mut pearl = exhibit(context, PEARL, &ball, &plain(&glossy(Vec3::splat(0.6))))?;
    pearl.set_ambient(Some(&Harmonics::from_radiance(|from| {
        vec3(1.8, 0.1, 0.5) * from.x.max(0.0) + vec3(0.0, 0.9, 1.6) * (-from.x).max(0.0)
    })))?;

    let mut ghost = exhibit(context, GHOST, &ball, &plain(&glossy(vec3(0.05, 0.35, 0.75))))?;
    ghost.set_style(&Style { opacity: 0.5, ..Style::default() })?;

    let [light] = area_lights();
    let face = Shape::default().card(
        Vec3::Y * 1.3 - Vec3::Z * 0.01,
        Vec3::X * light.size.x / 2.0,
        Vec3::Y * light.size.y / 2.0,
    );
    let glow = MaterialDescriptor { emissive: light.radiance / 8.0, ..Default::default() };
    let screen = exhibit(context, SCREEN, &face.upload(context)?, &glow)?;
    Ok(vec![brass, pearl, ghost, screen, dais(context)?])
}

/// A low dome, with the light of a stained window baked onto it.
fn dais(context: &Context) -> Result<Object, Error> {
    let shape = Shape::default().ball(24, Vec3::ZERO, vec3(1.6, 0.45, 1.6));
    let from_above = |position: Vec3| 0.5 + vec2(position.x, position.z) / 3.2;
    let lightmap_uvs =
        Vec::from_iter(shape.vertices.iter().map(|vertex| from_above(vertex.position)));
    let mesh =
        Mesh::new(context, &MeshDescriptor { lightmap_uvs: &lightmap_uvs, ..shape.descriptor() })?;
    let texels = image(128, |uv| {
        let (radius, turn) = (2.0 * (uv - 0.5).length(), (uv - 0.5).to_angle());
        let pane = ramp(0.1, 0.45, (turn * 6.0).sin().abs())
            * ramp(0.1, 0.45, (radius * 3.0 * PI).sin().abs());
        let glass = [vec3(2.2, 1.3, 0.15), vec3(1.9, 0.1, 0.2), vec3(0.1, 0.6, 2.2)]
            [(radius * 3.0) as usize % 3];
        LightmapTexel { irradiance: 0.05 + glass * pane, direction: Vec3::Y * 0.8 }
    });
    let page = Lightmap::new(context, [128, 128], &texels)?;
    let shading = Shading::Lightmap { page: &page, region: vec4(1.0, 1.0, 0.0, 0.0) };
    exhibit(
        context,
        DAIS,
        &mesh,
        &MaterialDescriptor { shading, ..plain(&glossy(Vec3::splat(0.4))) },
    )
}

/// A skinned vine and a morphing urchin.
pub struct Dancers {
    pub vine: Object,
    pub urchin: Object,
}

impl Dancers {
    pub fn new(context: &Context) -> Result<Self, Error> {
        let ribbed = |t: f32| 0.34 * t.max(0.0).sqrt() * (1.0 + 0.1 * (t * 70.0).sin());
        let stalk = Shape::default().limb([16, 96], Vec3::Y * VINE_HEIGHT, Vec3::ZERO, ribbed);
        let skin = Vec::from_iter(stalk.vertices.iter().map(|vertex| {
            let along = (vertex.position.y / VINE_HEIGHT * (VINE_JOINTS - 1) as f32)
                .clamp(0.0, VINE_JOINTS as f32 - 1.001);
            let joints = [along as u8, along as u8 + 1, 0, 0];
            SkinVertex { joints, weights: Vec4::X.lerp(Vec4::Y, along.fract()) }
        }));
        let stalk = Mesh::new(context, &MeshDescriptor { skin: &skin, ..stalk.descriptor() })?;

        let body = |spikes: f32| {
            Shape::default().surface([96, 48], |uv| {
                let bumps = (uv.x * TAU * 5.0).cos() * (uv.y * PI * 6.0).cos() * (uv.y * PI).sin();
                Vec3::Y + globe(uv) * (0.75 + spikes * bumps.max(0.0).powi(2))
            })
        };
        let (round, spiky) = (body(0.0), body(0.55));
        let spikes =
            Vec::from_iter(round.vertices.iter().zip(&spiky.vertices).map(|(from, to)| {
                MorphVertex {
                    position: to.position - from.position,
                    normal: to.normal - from.normal,
                }
            }));
        let round = Mesh::new(
            context,
            &MeshDescriptor { morph_targets: &[&spikes], ..round.descriptor() },
        )?;
        Ok(Self {
            vine: exhibit(context, VINE, &stalk, &plain(&glossy(vec3(0.03, 0.42, 0.25))))?,
            urchin: exhibit(context, URCHIN, &round, &plain(&glossy(vec3(0.7, 0.06, 0.1))))?,
        })
    }

    pub fn advance_to(&mut self, time: f32) -> Result<(), Error> {
        let mut chain = Affine3A::IDENTITY;
        self.vine.set_joints(&std::array::from_fn::<_, VINE_JOINTS, _>(|joint| {
            let pivot = Affine3A::from_translation(
                Vec3::Y * VINE_HEIGHT * (joint as f32 - 0.5) / (VINE_JOINTS - 1) as f32,
            );
            let bend = 0.13 * joint as f32 * (time + 2.2 - 0.55 * joint as f32).sin();
            chain = chain * pivot * Affine3A::from_rotation_z(bend) * pivot.inverse();
            chain
        }))?;
        self.urchin.set_morph_weights(&[0.5 + 0.5 * time.cos()])
    }
}

pub fn area_lights() -> [AreaLight; 1] {
    [AreaLight {
        position: COURT + SCREEN + Vec3::Y * 1.3,
        rotation: Quat::from_rotation_y(PI),
        size: Vec2::new(3.2, 1.0),
        radiance: vec3(6.0, 15.0, 19.0),
        range: Some(14.0),
        barn_doors: Some(BarnDoors { angle: 0.3, length: 0.8 }),
        ..AreaLight::default()
    }]
}

/// Fireflies over a meadow: more than the plain loop can hold.
pub fn fireflies() -> Vec<PointLight> {
    let mut dice = Dice(20_000);
    let colors = [vec3(0.2, 1.0, 0.5), vec3(0.2, 0.5, 1.6), vec3(1.4, 0.25, 0.7), LAMPLIGHT];
    let firefly = |_| PointLight {
        position: ground(vec2(dice.between(-34.0, -8.0), dice.between(14.0, 60.0)))
            + Vec3::Y * 0.35,
        range: 1.1,
        color: 5.0 * dice.pick(&colors),
        falloff: Falloff::Smooth,
    };
    (0..900).map(firefly).collect()
}

/// Lamplight on both sides of the whole road, which is baked far from the eye.
pub fn lamps(context: &Context) -> Result<LightVolume, Error> {
    let lamp = |index: i16| {
        let (z, side) = (40.0 - 3.5 * f32::from(index), if index % 2 == 0 { 1.0 } else { -1.0 });
        let position = ground(vec2(road_x(z) + side * (ROAD_HALF_WIDTH + 0.8), z)) + Vec3::Y * 2.4;
        PointLight {
            position,
            range: 7.0,
            color: 11.0 * LAMPLIGHT,
            falloff: Falloff::InverseSquare,
        }
    };
    let lights = Vec::from_iter((0..60).map(lamp));
    let volume = LightVolumeDescriptor { lights: &lights, spacing: 1.0, fade: 12.0..18.0 };
    LightVolume::bake(context, &volume, |at| at.y < ground(vec2(at.x, at.z)).y - 0.5)
}
