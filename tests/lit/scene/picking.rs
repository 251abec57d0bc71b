//! Rays.

use super::set::*;
use crate::stage::*;
use drift_lit::scene::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

const INWARDS: Ray = Ray { origin: vec3(0.0, 0.0, 5.0), direction: Vec3::NEG_Z };

fn nodes(set: &mut Set, query: impl Into<Query>) -> Vec<Node> {
    set.scene.pick(query).unwrap().iter().map(|hit| hit.node).collect()
}

#[test]
fn a_hit_has_its_distance_point_normal_triangle_and_uv() {
    let mut set = Set::new();
    let cube = set.add_cube(Vec3::ZERO, &set.white());
    let [hit] = set.scene.pick(INWARDS).unwrap()[..] else { panic!("one node has one hit") };
    let surface = hit.surface.unwrap();
    assert_eq!((hit.node, hit.distance, hit.point), (cube, 4.5, Vec3::Z * 0.5));
    assert_eq!((surface.normal, surface.uv), (Vec3::Z, Vec2::splat(0.5)));

    set.scene.set_transform(cube, Transform::IDENTITY.with_scale(vec3(-4.0, 1.0, 2.0))).unwrap();
    let ray = Ray { origin: vec3(1.0, 0.25, 5.0), direction: Vec3::Z * -7.0 };
    let hit = set.scene.pick(ray).unwrap()[0];
    let surface = hit.surface.unwrap();
    assert_eq!(
        (hit.distance, surface.normal, surface.triangle, surface.uv),
        (4.0, Vec3::Z, 1, Vec2::splat(0.25))
    );
    assert_refuses(set.scene.pick(Ray { direction: Vec3::ZERO, ..ray }), &["ray.direction"]);
}

#[test]
fn hits_come_nearest_first_and_pass_over_the_hidden_and_the_masked() {
    let mut set = Set::new();
    let [far, masked, hidden] = [-4.0, 0.0, 2.0].map(|z| set.add_cube(Vec3::Z * z, &set.white()));
    let crowd = set.scene.add_crowd(None, &set.cube, &set.white(), None).unwrap();
    let [instance, _] = [Vec3::Z * -2.0, Vec3::X * 2.0].map(|at| set.add_instance(crowd, at));
    let sprite = set.scene.add_sprite(None, &set.white()).unwrap();
    set.scene.set_transform(sprite, vec3(0.7, 0.0, 4.0)).unwrap();
    set.change(masked, |options| options.with_layers(2));
    set.scene.set_visible(hidden, false).unwrap();

    assert_eq!(nodes(&mut set, INWARDS), [sprite, instance, far]);
    assert_eq!(nodes(&mut set, Query::new(INWARDS).with_layers(2)), [masked]);
    assert_eq!(
        nodes(&mut set, Query::new(INWARDS).with_hidden(true)),
        [sprite, hidden, instance, far]
    );
    let hit = set.scene.pick(INWARDS).unwrap()[0];
    assert!(hit.surface.is_none() && (hit.distance - 0.2929).abs() < 1e-4, "{hit:?}");
}

#[test]
fn a_ray_follows_skins_and_morphs_and_passes_through_culled_backs() {
    let mut set = Set::new();
    let one_sided =
        set.material(Vec3::ONE, MaterialOptions::default().with_one_sided(true).with_unlit(true));
    let mesh = set.scene.add_mesh(None, &bendy(&stage().context), &one_sided).unwrap();
    let rig = set.scene.add_group(None).unwrap();
    let joints = [(); 2].map(|()| (set.scene.add_group(rig).unwrap(), Affine3A::IDENTITY));
    set.scene.set_skin(mesh, &joints).and(set.scene.set_morph_weights(mesh, &[1.0])).unwrap();
    set.scene.set_transform(joints[1].0, vec3(1.0, 1.0, 0.0)).unwrap();
    let heights = |set: &mut Set, x, y: f32| {
        let hits =
            set.scene.pick(Ray { origin: vec3(x, y, 1.0), direction: Vec3::Y * -y }).unwrap();
        Vec::from_iter(hits.iter().map(|hit| hit.point.y))
    };
    let found = [(1.0, 5.0), (0.0, 5.0), (1.0, -5.0)].map(|(x, y)| heights(&mut set, x, y));
    assert_eq!(found, [vec![1.5], vec![-0.5], vec![]]);

    set.scene.set_transform(rig, Transform::IDENTITY.with_scale(vec3(-1.0, 1.0, 1.0))).unwrap();
    assert_eq!((heights(&mut set, -1.0, 5.0), set.seen(dark(), -1.0, 1.0)), (vec![1.5], Vec3::ONE));
}

#[test]
fn a_pixels_ray_hits_what_that_pixel_shows() {
    let mut set = Set::new();
    let place = Transform::at(vec3(0.6, 0.0, -0.4)).with_rotation(Quat::from_rotation_y(0.5));
    set.add_cube(place, &set.unlit(Vec3::ONE));
    for camera in [
        camera_from(vec3(1.0, 2.0, 3.0)),
        Camera::look_at(vec3(1.0, 2.0, 3.0), Vec3::ZERO, 0.9, 1.0),
    ] {
        let picture = set.draw(Frame { camera, ..dark() }).0;
        let differs = |at: &u32| {
            let pixel = vec2((at % SIZE) as f32, (at / SIZE) as f32) + 0.5;
            let is_hit = !nodes(&mut set, Ray::through_pixel(&camera, pixel, [SIZE; 2])).is_empty();
            is_hit != (picture.pixels[*at as usize].x > 0.5)
        };
        // The rasteriser moves each vertex to a fine grid.
        assert!((0..SIZE * SIZE).filter(differs).count() <= 2);
        assert!(picture.count(|pixel| pixel.x > 0.5) > 200);
    }
}

#[test]
fn the_index_finds_what_testing_each_node_does_as_the_scene_changes() {
    let (mut set, mut random) = (Set::new(), fastrand::Rng::with_seed(3));
    let crowd = set.scene.add_crowd(None, &set.cube, &set.white(), None).unwrap();
    let place =
        |random: &mut fastrand::Rng| Vec3::from([(); 3].map(|()| random.f32() * 12.0 - 6.0));
    let (mut all, mut hits) = (Vec::new(), 0);
    for round in 0..40 {
        let count = [200, 1, 5, 40][round % 4];
        all.extend((0..count).map(|_| set.add_instance(crowd, place(&mut random))));
        for _ in 0..count / 2 {
            set.scene.remove(all.swap_remove(random.usize(..all.len()))).unwrap();
            set.scene.set_transform(all[random.usize(..all.len())], place(&mut random)).unwrap();
        }
        let ray = Ray { origin: place(&mut random), direction: place(&mut random) };
        let found = set.scene.pick(ray).unwrap();
        assert_eq!(found, set.scene.pick_among(&all, ray).unwrap());
        hits += found.len();
    }
    assert!(hits > 50, "{hits}");
}
