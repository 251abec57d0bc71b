//! Cloth on the device and on the host.

use crate::formulas::function;
use crate::scene::set::{Set, assert_near, assert_refuses};
use crate::stage::*;
use crate::support::assert_snippets_are_in;
use drift_lit::scene::{Bounds, MeshOptions, Ray};
use drift_lit::*;
use drift_types::glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

const FRAME: f32 = 1.0 / 60.0;
/// The vertices along a side of a `Sheet`.
const SIDE: u32 = 9;

/// The stage that solves on the device, and one with WebGL2's limits, which solves on the host.
fn solvers() -> [&'static Stage; 2] {
    let is_linux = cfg!(target_os = "linux");
    let backends = if is_linux { wgpu::Backends::GL } else { wgpu::Backends::PRIMARY };
    [stage(), Stage::open(backends, wgpu::Limits::downlevel_webgl2_defaults())]
}

struct Sheet {
    vertices: Vec<MeshVertex>,
    indices: Vec<u32>,
    reaches: Vec<f32>,
}

impl Sheet {
    /// `at` gives the position and the normal for each UV. The first row is pinned.
    fn new(reach: f32, at: impl Fn(Vec2) -> [Vec3; 2]) -> Self {
        let uvs = (0..SIDE * SIDE)
            .map(|n| vec2((n % SIDE) as f32, (n / SIDE) as f32) / (SIDE - 1) as f32);
        let vertex = |uv: Vec2| {
            let ([position, normal], [next, _]) = (at(uv), at(uv + Vec2::X * 0.01));
            MeshVertex { position, normal, tangent: (next - position).normalize().extend(-1.0), uv }
        };
        let firsts = (0..SIDE * (SIDE - 1)).filter(|first| first % SIDE < SIDE - 1);
        Self {
            vertices: uvs.clone().map(vertex).collect(),
            indices: firsts
                .flat_map(|first| [0, SIDE, 1, 1, SIDE, SIDE + 1].map(|to| first + to))
                .collect(),
            reaches: uvs.map(|uv| if uv.y == 0.0 { 0.0 } else { reach }).collect(),
        }
    }

    /// A level square metre, whose pinned edge is along x from the origin.
    fn level(reach: f32) -> Self {
        Self::new(reach, |uv| [vec3(uv.x, 0.0, uv.y), Vec3::Y])
    }

    fn descriptor(&self) -> ClothDescriptor<'_> {
        let (vertices, indices) = (&self.vertices[..], &self.indices[..]);
        ClothDescriptor::new(
            MeshDescriptor { vertices, indices, ..Default::default() },
            &self.reaches,
        )
    }
}

fn read(stage: &Stage, cloth: &Cloth) -> Vec<MeshVertex> {
    let bytes = stage.gpu.read_buffer(cloth.vertices());
    let floats = Vec::from_iter(bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)));
    let vertex = |floats: &[f32]| MeshVertex {
        position: Vec3::from_slice(floats),
        normal: Vec3::from_slice(&floats[3..]),
        tangent: Vec4::from_slice(&floats[6..]),
        uv: Vec2::from_slice(&floats[10..]),
    };
    floats.chunks(12).map(vertex).collect()
}

/// The vertices after some frames.
fn after(
    stage: &Stage,
    cloth: &ClothDescriptor<'_>,
    frames: u32,
    around: Surroundings<'_>,
) -> Vec<MeshVertex> {
    let mut cloth = Cloth::new(&stage.context, cloth).unwrap();
    (0..frames).for_each(|_| _ = cloth.step(FRAME, &around).unwrap());
    read(stage, &cloth)
}

fn farthest(some: &[MeshVertex], others: &[MeshVertex]) -> f32 {
    assert!(some.iter().chain(others).all(|vertex| vertex.position.is_finite()));
    some.iter().zip(others).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f32::max)
}

#[test]
fn a_kilogram_on_a_compliance_of_a_thousandth_settles_9_8_mm_lower_anywhere() {
    // The two at the top are welded, which leaves one constraint.
    let vertices = &[Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Y].map(|position| MeshVertex {
        position,
        normal: Vec3::Z,
        ..Default::default()
    });
    let mesh = MeshDescriptor { vertices, indices: &[0, 1, 2], ..Default::default() };
    let weight = ClothDescriptor::new(mesh, &[0.0, 0.0, 1.0]).with_masses(&[1.0; 3]);
    let weight = weight.with_stretch_compliance(0.001).with_damping(30.0);
    for stage in solvers() {
        for height in [0.0, 500.0] {
            let joints = [Affine3A::from_translation(Vec3::splat(height))];
            let hung = after(stage, &weight, 45, Surroundings::default().with_joints(&joints));
            let drop = hung[0].position.y - hung[2].position.y - 1.0;
            assert!((drop - 0.00981).abs() < 5e-5, "{drop} at {height}");
            assert_eq!((hung[0].position, hung[2].normal), (Vec3::splat(height), Vec3::Z));
        }
    }
}

#[test]
fn the_formulas_have_their_known_values() {
    let link = (Vec3::X * 2.0, 1.5f32, 0.03f32, 2f32, 0.1f32);
    assert_near(function("cloth::link_correction").call(link).unwrap(), Vec3::X * 0.1);
    let rod = Collider::capsule(Vec3::ZERO, Vec3::X, 0.5);
    let points = [vec3(0.5, 0.1, 0.0), Vec3::X * 1.2, Vec3::Y].map(|point| (point, rod));
    let pushed: Vec<Vec3> = function("cloth::pushed_out").call_each(points).unwrap();
    let expected = [vec3(0.5, 0.5, 0.0), Vec3::X * 1.5, Vec3::Y];
    pushed.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected));
    // 10 m/s presses on a square metre with 60 N, and a gale carries cloth no faster than itself.
    for (sail, speed) in [(1.0, 0.6), (1e6, 10.0)] {
        let gust = (Vec3::ZERO, Vec3::Z * 10.0, Vec3::Z * sail, 0.01f32);
        assert_near(function("cloth::blown").call(gust).unwrap(), Vec3::Z * speed);
    }
}

#[test]
fn the_host_agrees_with_the_device_to_a_millimetre_after_a_second() {
    let sheet = Sheet::level(0.9);
    let pull = |vertex: &MeshVertex| Vec4::new(1.0 - vertex.uv.x, vertex.uv.x, 0.0, 0.0) * 2.0;
    let skin =
        sheet.vertices.iter().map(|it| SkinVertex { joints: [0, 1, 9, 9], weights: pull(it) });
    let (skin, mut cape) = (Vec::from_iter(skin), sheet.descriptor());
    cape.mesh.skin = &skin;
    let [device, host] = solvers().map(|stage| {
        let mut cloth = Cloth::new(&stage.context, &cape).unwrap();
        for time in (0..60).map(|frame| frame as f32 * FRAME) {
            let colliders = [
                Collider::sphere(vec3(0.3, -0.5, 0.3 + 0.1 * time), 0.25),
                Collider::capsule(vec3(0.5, -0.6, 0.5), vec3(1.5, -0.6, 0.5), 0.15),
            ];
            let joints = [0.0, 0.1].map(|y| Affine3A::from_translation(vec3(0.2, y, 0.0) * time));
            let around = Surroundings::default().with_wind(vec3(0.3, 0.0, 1.0));
            assert_eq!(
                cloth.step(FRAME, &around.with_colliders(&colliders).with_joints(&joints)),
                Ok(10)
            );
        }
        read(stage, &cloth)
    });
    assert!(farthest(&device, &sheet.vertices) > 0.5);
    assert!(farthest(&device, &host) < 0.001, "{}", farthest(&device, &host));
    for (a, b) in device.iter().zip(&host) {
        assert!(a.normal.abs_diff_eq(b.normal, 0.02) && a.tangent.abs_diff_eq(b.tangent, 0.02));
    }
}

#[test]
fn it_hangs_with_its_normals_and_tangents_and_the_wind_lifts_it() {
    let sheet = Sheet::level(2.0);
    let hanging = Sheet::new(2.0, |uv| [vec3(uv.x, -uv.y, 0.0), Vec3::Z]);
    for stage in solvers() {
        let hung = after(stage, &sheet.descriptor().with_damping(5.0), 150, Default::default());
        assert!(
            farthest(&hung, &hanging.vertices) < 0.03,
            "{}",
            farthest(&hung, &hanging.vertices)
        );
        for (vertex, rest) in hung.iter().zip(&sheet.vertices) {
            assert!(vertex.normal.abs_diff_eq(Vec3::Z, 0.1) && vertex.uv == rest.uv, "{vertex:?}");
            assert!(vertex.tangent.abs_diff_eq(rest.tangent, 0.05), "{vertex:?}");
        }
        let blown = after(
            stage,
            &hanging.descriptor(),
            40,
            Surroundings::default().with_wind(Vec3::Z * 6.0),
        );
        assert!(blown.last().unwrap().position.z > 0.7, "{:?}", blown.last());
    }
}

#[test]
fn bend_constraints_hold_up_what_would_droop() {
    let mut strip = Sheet::new(1.0, |uv| [vec3(uv.x, 0.0, uv.y) * 0.2, Vec3::Y]);
    strip.reaches[..2 * SIDE as usize].fill(0.0);
    let [stiff, limp] = [0.0, 1000.0].map(|compliance| {
        let strip = strip.descriptor().with_bend_compliance(compliance).with_damping(10.0);
        after(stage(), &strip, 40, Default::default())[3 * SIDE as usize + 4].position.y
    });
    assert!(limp < -0.045 && stiff > limp + 0.005, "{stiff} and {limp}");
}

#[test]
fn it_stays_out_of_colliders_and_within_reach_of_its_skinned_place() {
    let (ball, rod) = (vec3(0.25, -0.3, 0.5), vec3(0.8, -0.2, 0.0));
    let colliders = [Collider::sphere(ball, 0.25), Collider::capsule(rod, rod + Vec3::Z, 0.15)];
    for stage in solvers() {
        let around = Surroundings::default().with_colliders(&colliders);
        let draped = after(stage, &Sheet::level(2.0).descriptor(), 40, around);
        let nearest = |gap: &dyn Fn(Vec3) -> f32| {
            draped.iter().map(|it| gap(it.position)).fold(9.0, f32::min)
        };
        assert!((nearest(&|at| at.distance(ball)) - 0.25).abs() < 1e-3);
        assert!((nearest(&|at| at.distance(rod.with_z(at.z.clamp(0.0, 1.0)))) - 0.15).abs() < 1e-3);

        let sheet = Sheet::level(0.1);
        let mut cloth = Cloth::new(&stage.context, &sheet.descriptor()).unwrap();
        for frame in 0..20 {
            let joint = Affine3A::from_translation(Vec3::X * frame as f32 / 10.0)
                * Affine3A::from_rotation_y(frame as f32 / 10.0);
            cloth.step(FRAME, &Surroundings::default().with_joints(&[joint])).unwrap();
            let (moved, Sphere { center, radius }) = (read(stage, &cloth), cloth.bounds());
            for ((vertex, rest), reach) in moved.iter().zip(&sheet.vertices).zip(&sheet.reaches) {
                assert!(
                    vertex.position.distance(joint.transform_point3(rest.position)) < reach + 1e-5
                );
                assert!(vertex.position.distance(center) < radius && radius < 1.3);
            }
        }
        cloth.reset();
        cloth.step(0.0, &Surroundings::default()).unwrap();
        assert!(farthest(&read(stage, &cloth), &sheet.vertices) < 1e-6);
    }
}

#[test]
fn a_seam_stays_shut_and_smooth_and_a_crease_stays_sharp() {
    let tube = Sheet::new(1.0, |uv| {
        let out = vec3((uv.x * TAU).sin(), 0.0, (uv.x * TAU).cos());
        [out * 0.3 - Vec3::Y * uv.y, out]
    });
    assert_ne!(tube.vertices[0].position, tube.vertices[SIDE as usize - 1].position);
    let folded = [tile(vec3(0.0, 0.0, -1.0), 1.0), quad(Vec3::NEG_Y, Vec3::X, Vec3::Y)].concat();
    for stage in solvers() {
        let blown =
            after(stage, &tube.descriptor(), 20, Surroundings::default().with_wind(Vec3::X * 5.0));
        assert!(farthest(&blown, &tube.vertices) > 0.1);
        for row in blown.chunks(SIDE as usize) {
            let (first, last) = (row[0], row[SIDE as usize - 1]);
            assert!(first.position == last.position && first.normal.abs_diff_eq(last.normal, 1e-4));
        }
        let turn = [Affine3A::from_rotation_z(FRAC_PI_2)];
        let pinned = ClothDescriptor::new(quads(&folded), &[0.0; 8]);
        for (vertex, rest) in
            after(stage, &pinned, 1, Surroundings::default().with_joints(&turn)).iter().zip(&folded)
        {
            assert_near(vertex.normal, turn[0].transform_vector3(rest.normal));
            assert_near(vertex.tangent.truncate(), Vec3::Y);
        }
    }
}

#[test]
fn substeps_are_fixed_whatever_the_frames_and_a_long_frame_has_64() {
    let (sheet, around) = (Sheet::level(2.0), Surroundings::default().with_wind(Vec3::ONE));
    let mut cloth = Cloth::new(&stage().context, &sheet.descriptor()).unwrap();
    let counts =
        [0.001, 0.001, 0.048, 0.1, 0.05].map(|seconds| cloth.step(seconds, &around).unwrap());
    assert_eq!(counts, [0, 1, 29, 60, 30]);
    assert!(
        farthest(&read(stage(), &cloth), &after(stage(), &sheet.descriptor(), 12, around)) < 1e-5
    );
    assert_eq!([f32::MAX, FRAME].map(|seconds| cloth.step(seconds, &around).unwrap()), [64, 10]);
}

#[test]
fn in_a_scene_it_is_culled_where_it_is_and_its_shadow_follows_it() {
    for stage in solvers() {
        let (mut set, sheet) = (Set::on(stage), Sheet::level(0.05));
        set.add_sheet(0.0, &set.white());
        let cloth = Cloth::new(&stage.context, &sheet.descriptor()).unwrap();
        let node = set.scene.add_cloth(None, cloth, &set.unlit(Vec3::X)).unwrap();
        set.scene.set_transform(node, vec3(0.0, 1.0, -0.5)).unwrap();
        set.change(node, |options| options.with_shadow(ShadowLayer::Still));
        let mut frame = sunlit(vec3(1.0, 1.0, 0.0));
        frame.sun.shadows =
            SunShadows::Map { still: Sphere { center: Vec3::ZERO, radius: 4.0 }, moving: None };
        let lit = Vec3::splat(0.5f32.sqrt());
        let mut row_at = |z: f32| {
            let joints = [Affine3A::from_translation(Vec3::Z * z)];
            set.scene
                .cloth(node)
                .unwrap()
                .step(FRAME, &Surroundings::default().with_joints(&joints))
                .unwrap();
            let (picture, drawn) = set.draw(frame.clone());
            ([0.5, -0.5].map(|x| picture.near(x, 0.0)), drawn.culled)
        };
        for (z, expected, culled) in [
            (0.0, [Vec3::X, Vec3::ZERO], 0),
            (1.2, [lit; 2], 0),
            (3.0, [lit; 2], 1),
            (0.0, [Vec3::X, Vec3::ZERO], 0),
        ] {
            let (seen, count) = row_at(z);
            assert!((0..2).all(|at| seen[at].abs_diff_eq(expected[at], 0.01)), "{seen:?} at {z}");
            assert_eq!(count, culled);
        }

        let ray = Ray { origin: vec3(0.5, 5.0, 0.0), direction: Vec3::NEG_Y };
        assert!(set.scene.pick(ray).unwrap().iter().all(|hit| hit.node != node));
        set.change(node, |options| options.with_bounds(Bounds::around(Vec3::ZERO, Vec3::ONE)));
        let hit = set.scene.pick(ray).unwrap()[0];
        assert_eq!((hit.node, hit.distance, hit.surface), (node, 3.0, None));
        assert_refuses(set.scene.set_shape(node, &set.cube), &["is a cloth"]);
        let cube = set.add_cube(Vec3::ZERO, &set.white());
        assert_refuses(set.scene.cloth(cube), &["is not a cloth"]);
    }
}

#[test]
fn under_joints_that_mirror_it_keeps_its_front() {
    let (vertices, mirror) = (tile(Vec3::ZERO, 1.0), [Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))]);
    for stage in solvers() {
        let mut set = Set::on(stage);
        let cloth = Cloth::new(&stage.context, &ClothDescriptor::new(quads(&vertices), &[0.0; 4]));
        let front = MaterialOptions::default().with_one_sided(true).with_unlit(true);
        let node =
            set.scene.add_cloth(None, cloth.unwrap(), &set.material(Vec3::X, front)).unwrap();
        for (joints, sign) in [(&mirror[..], -1.0), (&[], 1.0)] {
            let cloth = set.scene.cloth(node).unwrap();
            cloth.step(FRAME, &Surroundings::default().with_joints(joints)).unwrap();
            let MeshVertex { normal, tangent, .. } = read(stage, cloth)[0];
            assert_near(normal, Vec3::Y);
            assert!(tangent.abs_diff_eq((Vec4::X + Vec4::W) * sign, 1e-5), "{tangent}");
            assert_near(set.seen(dark(), 0.0, 0.0), Vec3::X);
        }
    }
}

#[test]
fn static_draws_refuse_it_and_bad_data_is_named() {
    let (context, sheet) = (&stage().context, Sheet::level(1.0));
    let fine = sheet.descriptor();
    let mut cloth = Cloth::new(context, &fine).unwrap();
    let object = Object::new(context, cloth.mesh(), &stage().material(matt())).unwrap();
    assert_refuses(StaticDraws::new(context).insert(object).map_err(Error::from), &["is a cloth"]);

    let count = sheet.vertices.len();
    let (endless, target) = (vec![f32::MAX; count], vec![MorphVertex::default(); count]);
    let with_mesh = |mesh| ClothDescriptor::new(mesh, &sheet.reaches);
    let (targets, weightless) = ([&target[..]], vec![SkinVertex::default(); count]);
    for (descriptor, name) in [
        (ClothDescriptor::new(fine.mesh, &[0.0]), "`cloth.reaches` has a length of 1"),
        (ClothDescriptor::new(fine.mesh, &endless), "`cloth.reaches[0]`"),
        (with_mesh(MeshDescriptor { indices: &[0, 1, 99], ..fine.mesh }), "`mesh.indices[2]`"),
        (
            with_mesh(MeshDescriptor { morph_targets: &targets, ..fine.mesh }),
            "`mesh.morph_targets`",
        ),
        (with_mesh(MeshDescriptor { skin: &weightless, ..fine.mesh }), "`mesh.skin[0].weights`"),
        (fine.with_masses(&[1.0]), "`cloth.masses` has a length of 1"),
        (fine.with_masses(&sheet.reaches), "`cloth.masses[0]` is 0"),
        (fine.with_density(0.0), "`cloth.density`"),
        (fine.with_stretch_compliance(-1.0), "`cloth.stretch_compliance`"),
        (fine.with_bend_compliance(f32::NAN), "`cloth.bend_compliance`"),
        (fine.with_damping(-1.0), "`cloth.damping`"),
        (fine.with_substep(0.0), "`cloth.substep`"),
    ] {
        assert_refuses(Cloth::new(context, &descriptor), &[name]);
    }
    let (calm, ball) = (Surroundings::default(), Collider::sphere(Vec3::ZERO, 1.0));
    for (around, name) in [
        (calm.with_gravity(Vec3::NAN), "`surroundings.gravity`"),
        (calm.with_wind(Vec3::X * 1e30), "`surroundings.wind.length()`"),
        (calm.with_colliders(&[ball; 33]), "`surroundings.colliders.len()` is 33"),
        (calm.with_colliders(&[ball, Collider::sphere(Vec3::ZERO, 0.0)]), "colliders[1].radius`"),
        (calm.with_colliders(&[Collider::capsule(Vec3::ZERO, Vec3::MAX, 1.0)]), "[0].end` reaches"),
        (calm.with_joints(&[Affine3A::from_translation(Vec3::MIN)]), "joints[0]` reaches"),
        (calm.with_joints(&[Affine3A::NAN]), "`surroundings.joints[0]`"),
    ] {
        assert_refuses(cloth.step(FRAME, &around), &[name]);
    }
    assert_refuses(cloth.step(f32::NAN, &calm), &["`seconds`"]);
    assert_eq!(read(stage(), &cloth), sheet.vertices);

    let skin = &vec![SkinVertex { joints: [2; 4], weights: Vec4::X }; count];
    let mut cape = Cloth::new(context, &with_mesh(MeshDescriptor { skin, ..fine.mesh })).unwrap();
    let too_few = calm.with_joints(&[Affine3A::IDENTITY; 2]);
    assert_refuses(cape.step(FRAME, &too_few), &["`surroundings.joints.len()` is 2"]);
}

#[test]
fn the_pages_snippet_runs() -> Result<(), Error> {
    let (set, sheet, context) = (Set::new(), Sheet::level(1.0), stage().context.clone());
    let (material, mut scene, mesh) = (set.white(), set.scene, sheet.descriptor().mesh);
    let (seconds, joints, [hips, neck]) = (FRAME, [Affine3A::IDENTITY], [Vec3::NEG_Y, Vec3::ZERO]);

    let reaches = Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.uv.y * 0.8));
    let cloth = Cloth::new(&context, &ClothDescriptor::new(mesh, &reaches))?;
    let cape = scene.add_cloth(None, cloth, &material)?;
    scene.set_options(cape, MeshOptions::default().with_shadow(ShadowLayer::Moving))?;

    // Each frame.
    let body = [Collider::capsule(hips, neck, 0.2)];
    let around = Surroundings::default().with_wind(Vec3::X * 3.0);
    scene.cloth(cape)?.step(seconds, &around.with_joints(&joints).with_colliders(&body))?;

    assert_snippets_are_in(include_str!("../../docs/lit/cloth.md"), &[include_str!("cloth.rs")]);
    Ok(())
}
