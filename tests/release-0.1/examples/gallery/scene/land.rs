//! The valley: layered terrain, triplanar rocks and cut-out foliage.

use super::maps::{self, Pattern};
use super::noise::{Dice, clouds, ramp};
use super::shapes::{Shape, globe};
use drift_lit::{
    Context, Encoding, Error, Layer, Mapping, Material, MaterialDescriptor, Object, Style,
};
use drift_types::glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3, vec4};
use std::f32::consts::TAU;

/// The middle of the paved court, which is level.
pub const COURT: Vec3 = vec3(34.0, 0.0, 30.0);
const COURT_RADIUS: f32 = 9.0;
pub const HENGE: Vec2 = vec2(17.0, 0.0);
const HENGE_RADIUS: f32 = 5.5;
pub const ROAD_HALF_WIDTH: f32 = 3.0;

/// The middle of the road, which runs towards -z.
pub fn road_x(z: f32) -> f32 {
    11.0 * (z * 0.045).sin() + 3.5 * (z * 0.11 + 0.4).sin()
}

/// The metres to the nearest paving; negative on it.
fn off_road(at: Vec2) -> f32 {
    let road = (at.x - road_x(at.y)).abs() - ROAD_HALF_WIDTH - 0.6;
    road.min(at.distance(COURT.xz()) - COURT_RADIUS).min(at.distance(HENGE) - HENGE_RADIUS + 1.0)
}

pub fn ground(at: Vec2) -> Vec3 {
    let floor = 16.0 * ramp(-5.0, -190.0, at.y);
    let hills = ramp(0.0, 45.0, off_road(at)) * 17.0 * clouds(at / 400.0, 9, 4).powi(2);
    let ridges = 1.0 - (2.0 * clouds(at / 1600.0 + 0.31, 6, 6) - 1.0).abs();
    let pass = 0.45 + 0.55 * ramp(0.0, 260.0, (at.x - 20.0).abs());
    let mountains = ramp(170.0, 640.0, at.length())
        * (15.0 + 120.0 * ridges.powi(2) + 45.0 * clouds(at / 1600.0, 37, 3))
        * pass;
    vec3(at.x, floor + hills + mountains, at.y)
}

/// The terrain's UVs crowd towards the middle, and its triangles and its mask with them.
fn terrain_at(uv: Vec2) -> Vec3 {
    let side = 2.0 * uv - 1.0;
    ground(700.0 * side * (0.11 + 0.89 * side * side))
}

fn terrain(context: &Context) -> Result<Object, Error> {
    let patterns: [Pattern; 5] =
        [maps::grass, maps::straw, maps::flagstones, maps::stone, maps::snow];
    let [albedo, normals] = maps::albedo_and_normals(context, &patterns)?;
    let mask = maps::image(512, |uv| {
        let at = terrain_at(uv);
        let slope =
            (terrain_at(uv + Vec2::Y / 512.0) - at).cross(terrain_at(uv + Vec2::X / 512.0) - at);
        let (steep, ragged) = (1.0 - slope.normalize().y, clouds(at.xz() / 200.0, 16, 5) - 0.5);
        vec4(
            ramp(-0.02, 0.2, ragged),
            ramp(0.5, -0.3, off_road(at.xz()) + 2.0 * ragged) * ramp(-190.0, -170.0, at.z),
            ramp(0.14, 0.24, steep + 0.15 * ragged + at.y / 500.0),
            ramp(84.0, 88.0, at.y + 45.0 * ragged - 110.0 * steep),
        )
    });
    let material = MaterialDescriptor {
        layers: &[0.17, 0.2, 0.3, 0.03, 0.02].map(|repeat| Layer {
            repeat,
            roughness: 0.9,
            ..Layer::DEFAULT
        }),
        albedo_map: Some(&albedo),
        normal_map: Some(&normals),
        layer_mask: Some(&maps::map(context, Encoding::Linear, &[mask])?),
        mapping: Mapping::TRIPLANAR,
        reflectance: 0.015,
        ..Default::default()
    };
    let mesh = Shape::default().surface([256, 256], terrain_at).upload(context)?;
    Object::new(context, &mesh, &Material::new(context, &material)?)
}

/// `count` places within `reach` of `center` that are `clearance` metres from any paving. Raising
/// `thinning` from 0 towards 1 gathers them in clumps.
fn scatter(
    seed: i32,
    count: usize,
    center: Vec2,
    reach: f32,
    clearance: f32,
    thinning: f32,
) -> Vec<Vec3> {
    let mut dice = Dice(seed);
    let anywhere = || {
        center + Vec2::from_angle(dice.between(0.0, TAU)) * reach * dice.between(0.0, 1.0).powf(0.7)
    };
    let suits =
        |&at: &Vec2| off_road(at) > clearance && clouds(at / 300.0, 13 + seed % 3, 2) > thinning;
    std::iter::repeat_with(anywhere).filter(suits).take(count).map(ground).collect()
}

/// An instance at each place, with the scale and the tint that `look` gives it.
fn plant(
    mut object: Object,
    places: &[Vec3],
    look: impl Fn(&mut Dice) -> (Vec3, Vec3),
) -> Result<Object, Error> {
    let mut instances = object.instances()?;
    for (index, &place) in (0..).zip(places) {
        let mut dice = Dice(index * 16);
        let turn = Quat::from_rotation_y(dice.between(0.0, TAU));
        let (scale, tint) = look(&mut dice);
        let pose = Affine3A::from_scale_rotation_translation(scale, turn, place);
        instances.insert(pose, &Style { tint, ..Style::default() })?;
    }
    drop(instances);
    Ok(object)
}

/// The tree that close-ups look at.
pub const TREE: Vec2 = vec2(-7.5, 12.0);
/// One whose shadow lies across the road, where no one walks.
const WAYSIDE_TREE: Vec2 = vec2(-2.0, 51.0);

fn rocks(context: &Context) -> Result<[Object; 2], Error> {
    let mut dice = Dice(50);
    let facets: [_; 34] = std::array::from_fn(|_| {
        globe(vec2(dice.between(0.0, 1.0), dice.between(0.05, 0.95))) / dice.between(0.7, 0.95)
    });
    let shape = Shape::default().surface([40, 20], |uv| {
        let nearness = facets.iter().map(|facet| facet.dot(globe(uv)).max(0.0).powi(40));
        globe(uv) / (1.0 + nearness.sum::<f32>()).powf(1.0 / 40.0)
    });
    let [albedo, normals] = maps::albedo_and_normals(context, &[maps::stone])?;
    let material = MaterialDescriptor {
        layers: &[Layer { repeat: 0.4, ..Layer::DEFAULT }],
        albedo_map: Some(&albedo),
        normal_map: Some(&normals),
        mapping: Mapping::TRIPLANAR,
        ..Default::default()
    };
    let (mesh, material) = (shape.upload(context)?, Material::new(context, &material)?);

    let boulders = scatter(1_000, 110, vec2(0.0, -25.0), 75.0, 1.5, 0.4);
    let boulders = plant(Object::instanced(context, &mesh, &material)?, &boulders, |dice| {
        let size = dice.between(0.7, 1.45).powi(2);
        (size * vec3(1.3, dice.between(0.7, 1.1), 1.0), Vec3::splat(dice.between(0.9, 1.3)))
    })?;
    let ring =
        (0..9).map(|index| HENGE + Vec2::from_angle(index as f32 * TAU / 9.0) * HENGE_RADIUS);
    let menhirs = plant(
        Object::instanced(context, &mesh, &material)?,
        &Vec::from_iter(ring.map(ground)),
        |dice| (vec3(1.1, dice.between(3.4, 4.8), 0.8), Vec3::splat(1.25)),
    )?;
    Ok([boulders, menhirs])
}

fn foliage(
    context: &Context,
    shape: &Shape,
    map: &drift_runtime::wgpu::Texture,
) -> Result<Object, Error> {
    let material = MaterialDescriptor {
        albedo_map: Some(map),
        cutoff: Some(0.42),
        transmission: 0.6,
        reflectance: 0.005,
        ..Default::default()
    };
    Object::instanced(context, &shape.upload(context)?, &Material::new(context, &material)?)
}

fn trees(context: &Context) -> Result<[Object; 2], Error> {
    let mut dice = Dice(900);
    let mut wood =
        Shape::default().limb([8, 4], Vec3::Y * 5.0, Vec3::NEG_Y * 0.4, |t| 0.06 + 0.2 * t * t);
    let mut crown = Shape::default();
    for bough in 0..9 {
        let height = bough as f32 / 8.0;
        let out = Vec2::from_angle(bough as f32 * 2.4) * 1.75 * (1.0 - height * height).sqrt();
        let tip = vec3(out.x, 3.0 + 2.7 * height, out.y);
        wood = wood.limb([5, 1], tip, Vec3::Y * (tip.y - 1.3), |t| 0.025 + 0.05 * t);
        for _ in 0..13 {
            let out = globe(vec2(dice.between(0.0, 1.0), dice.between(0.05, 0.8)));
            let (right, up) = out.any_orthonormal_pair();
            crown = crown.card(tip + out * dice.between(0.35, 0.85), right * 0.62, up * 0.62);
        }
    }
    let bark = [Layer { color: vec3(0.11, 0.075, 0.05), ..Layer::DEFAULT }];
    let bark = Material::new(context, &MaterialDescriptor { layers: &bark, ..Default::default() })?;

    let places = [
        vec![ground(TREE), ground(WAYSIDE_TREE)],
        scatter(2_000, 330, vec2(0.0, -115.0), 125.0, 7.0, 0.45),
    ]
    .concat();
    let size = |dice: &mut Dice| Vec3::splat(dice.between(0.8, 1.35));
    let autumn = [
        vec3(0.8, 0.4, 0.03),
        vec3(0.75, 0.2, 0.02),
        vec3(0.55, 0.08, 0.025),
        vec3(0.26, 0.33, 0.04),
        vec3(0.8, 0.5, 0.05),
    ];
    Ok([
        plant(Object::instanced(context, &wood.upload(context)?, &bark)?, &places, |dice| {
            (size(dice), Vec3::ONE)
        })?,
        plant(foliage(context, &crown, &maps::leaves(context)?)?, &places, |dice| {
            (size(dice), dice.pick(&autumn))
        })?,
    ])
}

fn tufts(context: &Context) -> Result<Object, Error> {
    let tuft = (0..3).fold(Shape::default(), |tuft, card| {
        let right = Quat::from_rotation_y(card as f32 * TAU / 6.0) * Vec3::X * 0.4;
        tuft.card(Vec3::Y * 0.24, right, Vec3::Y * 0.28)
    });
    let places = scatter(3_001, 3_000, vec2(0.0, 14.0), 38.0, 0.3, 0.25);
    plant(foliage(context, &tuft, &maps::blades(context)?)?, &places, |dice| {
        (
            Vec3::splat(dice.between(0.6, 1.3)),
            vec3(0.25, 0.32, 0.05).lerp(vec3(0.62, 0.46, 0.13), dice.between(0.0, 1.0)),
        )
    })
}

pub fn objects(context: &Context) -> Result<Vec<Object>, Error> {
    // The terrain comes last, so that what stands on it has hidden some of its dear pixels.
    let standing = rocks(context)?.into_iter().chain(trees(context)?);
    Ok(standing.chain([tufts(context)?, terrain(context)?]).collect())
}
