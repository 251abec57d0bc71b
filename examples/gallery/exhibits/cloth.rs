//! A flag in the wind, and a sheet that falls over a ball.

use super::{Exhibit, Moment, Viewer, room};
use crate::scene::shapes::Shape;
use drift_lit::scene::{MeshOptions, Node, Scene};
use drift_lit::{
    Cloth, ClothDescriptor, Collider, Context, Encoding, Error, MapDescriptor, Material,
    MaterialDescriptor, ShadowLayer, Surroundings,
};
use drift_types::glam::{Vec2, Vec3, vec3};

const POLE_TOP: Vec3 = vec3(-1.6, 1.9, -0.3);
const BALL: Vec3 = vec3(0.95, 0.55, 0.3);
const BALL_RADIUS: f32 = 0.45;

struct Laundry {
    scene: Scene,
    flag: Node,
    sheet: Node,
    time: f32,
}

pub fn make(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    let mut scene = room::paved(context)?;
    let props = Shape::default()
        .limb([10, 1], POLE_TOP, POLE_TOP.with_y(0.0), |_| 0.025)
        .ball(8, POLE_TOP, Vec3::splat(0.05))
        .limb([20, 4], BALL.with_y(0.2), BALL.with_y(0.0), |down| 0.12 + 0.15 * down * down)
        .ball(20, BALL, Vec3::splat(BALL_RADIUS));
    room::add(
        &mut scene,
        &props,
        &room::paint(context, Vec3::splat(0.3), 0.4, Default::default())?,
    )?;

    let mut hang = |shape: Shape, dye: [u8; 4], reach: fn(Vec2) -> f32| {
        let reaches = Vec::from_iter(shape.vertices.iter().map(|vertex| reach(vertex.uv)));
        let cloth = Cloth::new(context, &ClothDescriptor::new(shape.descriptor(), &reaches))?;
        let node = scene.add_cloth(None, cloth, &striped(context, dye)?)?;
        let options = MeshOptions::default().with_shadow(ShadowLayer::Moving);
        scene.set_options(node, options).map(|()| node)
    };
    let flag = Shape::default()
        .surface([30, 18], |uv| POLE_TOP + vec3(1.4 * uv.x, -0.08 - 0.85 * uv.y, 0.0));
    let flag = hang(flag, [190, 30, 35, 255], |uv| 2.5 * uv.x)?;
    let above = BALL + Vec3::Y * (BALL_RADIUS + 0.02);
    let sheet =
        Shape::default().surface([30, 30], |uv| above + 1.5 * vec3(uv.x - 0.5, 0.0, uv.y - 0.5));
    // Colliders have no friction, so its middle is pinned.
    let sheet = hang(sheet, [25, 90, 170, 255], |uv| 2.0 * uv.distance(Vec2::splat(0.5)))?;
    Ok(Box::new(Laundry { scene, flag, sheet, time: 0.0 }))
}

fn striped(context: &Context, dye: [u8; 4]) -> Result<Material, Error> {
    let rows = Vec::from_iter(
        (0..72).map(|row| if row / 8 % 2 == 0 { dye } else { [230, 222, 205, 255] }),
    );
    let map = MapDescriptor { encoding: Encoding::Srgb, size: [1, 72], slices: &[&rows] };
    let albedo_map = Some(&context.create_map(&map)?);
    Material::new(
        context,
        &MaterialDescriptor { albedo_map, transmission: 0.3, ..Default::default() },
    )
}

impl Exhibit for Laundry {
    fn show(&mut self, moment: Moment, viewer: Viewer<'_>) -> Result<(), Error> {
        let seconds = (moment.time - std::mem::replace(&mut self.time, moment.time)).max(0.0);
        let wind = vec3(6.5, 0.0, 1.8 * (3.1 * moment.time).sin() + (7.3 * moment.time).sin());
        let ball = [Collider::sphere(BALL, BALL_RADIUS + 0.02)];
        let gusty = Surroundings::default().with_wind(wind);
        let sheltered = gusty.with_wind(wind * 0.12).with_colliders(&ball);
        for (node, around) in [(self.flag, gusty), (self.sheet, sheltered)] {
            let cloth = self.scene.cloth(node)?;
            if !moment.is_on {
                cloth.reset();
            }
            cloth.step(if moment.is_on { seconds } else { 0.0 }, &around)?;
        }
        let frame = room::afternoon(moment, vec3(0.3, 2.0, 4.3), vec3(0.0, 0.95, 0.0));
        viewer(&mut self.scene, &frame.into())
    }
}
