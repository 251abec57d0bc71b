//! A thousand walkers in one draw, each at its own point in one clip.

use super::land::{ROAD_HALF_WIDTH, ground, road_x};
use super::noise::Dice;
use super::shapes::Shape;
use drift_lit::{
    BonePose, Clip, ClipDescriptor, Context, Encoding, Error, Layer, Material, MaterialDescriptor,
    Mesh, MeshDescriptor, Object, Style,
};
use drift_runtime::Instance;
use drift_types::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};

const WALKERS: usize = 1_000;
const ABREAST: usize = 5;
const FRAMES: usize = 24;
/// The stretch of road that they walk, over and over.
const FAR_END: f32 = -170.0;
const LENGTH: f32 = 215.0;
const METRES_PER_SECOND: f32 = 1.1;

/// Each bone's joint, and how far it swings. The first is the body.
const BONES: [(Vec3, f32); 5] = [
    (Vec3::ZERO, 0.0),
    (vec3(-0.09, 0.62, 0.0), 0.6),
    (vec3(0.09, 0.62, 0.0), -0.6),
    (vec3(-0.19, 1.08, 0.0), -0.85),
    (vec3(0.19, 1.08, 0.0), 0.85),
];

pub struct Crowd {
    pub object: Object,
    /// Each instance, with where it starts across the road and along it.
    walkers: Vec<(Instance, Vec2)>,
}

impl Crowd {
    pub fn new(context: &Context) -> Result<Self, Error> {
        let shades = [0.75, 1.0, 0.1, 0.35].map(|shade| Vec3::splat(shade).extend(1.0));
        let material = MaterialDescriptor {
            layers: &[Layer { roughness: 0.5, ..Layer::DEFAULT }],
            albedo_map: Some(&super::maps::map(context, Encoding::Srgb, &[shades.to_vec()])?),
            ..Default::default()
        };
        let material = Material::new(context, &material)?;
        let mut object = Object::animated(context, &walker(context)?, &material, &walk(context)?)?;

        let coats = [
            vec3(0.85, 0.09, 0.05),
            vec3(0.95, 0.9, 0.8),
            vec3(0.03, 0.33, 0.6),
            vec3(1.0, 0.55, 0.06),
            vec3(0.05, 0.5, 0.45),
        ];
        let (mut dice, mut instances) = (Dice(7_000), object.instances()?);
        let join = |index: usize| {
            let across = (index % ABREAST) as f32 / (ABREAST - 1) as f32 * 2.0 - 1.0
                + dice.between(-0.13, 0.13);
            let along =
                ((index / ABREAST) as f32 + dice.between(-0.3, 0.3)) * LENGTH * ABREAST as f32
                    / WALKERS as f32;
            let (phase, rate) = (dice.between(0.0, 1.0), dice.between(0.9, 1.1));
            let style = Style { tint: dice.pick(&coats), phase, rate, ..Style::default() };
            Ok((
                instances.insert(Affine3A::IDENTITY, &style)?,
                vec2(across * (ROAD_HALF_WIDTH - 0.6), along),
            ))
        };
        let walkers = (0..WALKERS).map(join).collect::<Result<_, Error>>()?;
        drop(instances);
        Ok(Self { object, walkers })
    }

    pub fn advance_to(&mut self, time: f32) -> Result<(), Error> {
        let mut instances = self.object.instances()?;
        for &(instance, start) in &self.walkers {
            let z = FAR_END + (start.y + time * METRES_PER_SECOND).rem_euclid(LENGTH);
            let heading = Quat::from_rotation_y((road_x(z + 0.5) - road_x(z - 0.5)).atan());
            let place = ground(vec2(road_x(z) + start.x, z));
            instances.set_pose(instance, Affine3A::from_rotation_translation(heading, place))?;
        }
        Ok(())
    }
}

/// A figure in a coat and a wide hat, facing +z.
fn walker(context: &Context) -> Result<Mesh, Error> {
    let [coat, face, boots, hat] =
        [vec2(0.25, 0.25), vec2(0.75, 0.25), vec2(0.25, 0.75), vec2(0.75, 0.75)];
    let rounded = |radius: f32| move |t: f32| radius * (t * PI).sin().max(0.0).powf(0.3);
    let part = Shape::default;
    let mut parts = vec![
        (
            0,
            coat,
            part().limb([10, 4], Vec3::Y * 1.17, Vec3::Y * 0.48, |t| {
                0.03 + 0.23 * t.max(0.0).powf(0.4)
            }),
        ),
        (0, face, part().ball(5, Vec3::Y * 1.28, Vec3::splat(0.135))),
        (
            0,
            hat,
            part().limb([10, 2], Vec3::Y * 1.58, Vec3::Y * 1.35, |t| 0.28 * t * t.abs().sqrt()),
        ),
    ];
    for (bone, &(joint, _)) in (0..).zip(&BONES).skip(1) {
        let (end, shade) = if bone < 3 {
            (joint.with_y(0.0), boots)
        } else {
            (joint * vec3(1.6, 0.55, 1.0), coat)
        };
        parts.push((bone, shade, part().limb([5, 4], joint, end, rounded(0.065))));
    }
    let (mut whole, mut bones) = (Shape::default(), Vec::new());
    for (bone, uv, part) in parts {
        whole.indices.extend(part.indices.iter().map(|index| index + bones.len() as u32));
        bones.extend(part.vertices.iter().map(|_| bone));
        whole
            .vertices
            .extend(part.vertices.into_iter().map(|vertex| drift_lit::MeshVertex { uv, ..vertex }));
    }
    Mesh::new(context, &MeshDescriptor { bones: &bones, ..whole.descriptor() })
}

fn walk(context: &Context) -> Result<Clip, Error> {
    let frame = |frame: usize| {
        let stride = (frame as f32 / FRAMES as f32 * TAU).sin();
        BONES.map(|(joint, swing)| {
            let rotation = Quat::from_rotation_x(swing * stride);
            BonePose {
                rotation,
                translation: joint - rotation * joint - Vec3::Y * 0.08 * stride * stride,
            }
        })
    };
    let poses = Vec::from_iter((0..FRAMES).flat_map(frame));
    Clip::new(
        context,
        &ClipDescriptor {
            bones: BONES.len(),
            frames: FRAMES,
            frames_per_second: 24.0,
            poses: &poses,
        },
    )
}
