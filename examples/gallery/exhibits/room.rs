//! What the exhibits have in common: a paved floor in the afternoon sun.

use super::Moment;
use crate::scene::{maps, shapes};
use drift_lit::scene::{MeshOptions, Node, Scene, Shape};
use drift_lit::{
    Camera, Context, Error, Frame, Layer, Mapping, Material, MaterialDescriptor, MaterialOptions,
    ShadowLayer, Sky, Sphere, Substance, Sun, SunShadows,
};
use drift_types::glam::{Vec3, vec3};

/// A scene that has only the floor, at a height of 0.
pub fn paved(context: &Context) -> Result<Scene, Error> {
    let mut scene = Scene::new(context);
    let [albedo, normals] = maps::albedo_and_normals(context, &[maps::flagstones])?;
    let paving = MaterialDescriptor {
        layers: &[Layer { repeat: 0.3, ..Layer::DEFAULT }],
        albedo_map: Some(&albedo),
        normal_map: Some(&normals),
        mapping: Mapping::Planar,
        ..Default::default()
    };
    let floor = shapes::Shape::default().card(Vec3::ZERO, Vec3::X * 200.0, Vec3::NEG_Z * 200.0);
    let floor = Shape::new(context, &floor.descriptor())?;
    scene.add_mesh(None, &floor, &Material::new(context, &paving)?)?;
    Ok(scene)
}

/// Adds a mesh that casts a shadow.
pub fn add(scene: &mut Scene, shape: &shapes::Shape, material: &Material) -> Result<Node, Error> {
    let shape = Shape::new(scene.context(), &shape.descriptor())?;
    let node = scene.add_mesh(None, &shape, material)?;
    scene.set_options(node, MeshOptions::default().with_shadow(ShadowLayer::Moving))?;
    Ok(node)
}

/// A material with no maps.
pub fn paint(
    context: &Context,
    color: Vec3,
    roughness: f32,
    options: MaterialOptions<'_>,
) -> Result<Material, Error> {
    let layers = &[Layer { color, roughness, ..Layer::DEFAULT }];
    Material::with_options(context, &MaterialDescriptor { layers, ..Default::default() }, &options)
}

/// The options of a material that has `substance` only on the side where the effect is on.
pub fn made_of(substance: Substance<'_>, is_on: bool) -> MaterialOptions<'_> {
    MaterialOptions::default().with_substance(if is_on { substance } else { Substance::Plain })
}

/// From `eye` towards `target`, with shadows as far from the target as the eye is.
pub fn afternoon(moment: Moment, eye: Vec3, target: Vec3) -> Frame<'static> {
    let still = Sphere { center: target, radius: eye.distance(target) };
    Frame {
        camera: Camera::look_at(eye, target, 0.6, moment.aspect),
        time: moment.time,
        sun: Sun {
            direction: vec3(-0.7, 0.65, 0.3),
            color: vec3(2.6, 2.25, 1.8),
            shadows: SunShadows::Map { still, moving: None },
            shadow_bias: still.radius / 400.0,
        },
        sky: Sky { haze: 0.006, ..Sky::default() },
        exposure: 0.65,
        ..Frame::default()
    }
}

/// The same view by the light of a low moon.
pub fn night(moment: Moment, eye: Vec3, target: Vec3) -> Frame<'static> {
    let day = afternoon(moment, eye, target);
    let (zenith, horizon) = (vec3(0.012, 0.02, 0.05), vec3(0.035, 0.045, 0.08));
    Frame {
        sun: Sun { color: vec3(0.1, 0.13, 0.22), ..day.sun },
        sky: Sky { zenith, horizon, ground: Vec3::splat(0.01), haze: 0.03 },
        exposure: 1.0,
        ..day
    }
}
