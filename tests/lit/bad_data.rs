//! Bad data is an error that names it.

use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

const NAN: f32 = f32::NAN;

/// Asserts the start of the message of each `description => message`, once `$make` has had it.
macro_rules! refused {
    ($make:expr; $($input:expr => $message:literal,)*) => {$(
        let error = $make($input).map(drop).expect_err($message).to_string();
        assert!(error.starts_with($message), "{error}");
    )*};
}
pub(crate) use refused;

#[test]
fn materials_and_maps() {
    let context = &stage().context;
    let map = stage().map(1, |_, _| Vec4::ONE);
    refused! { |material: MaterialDescriptor<'_>| Material::new(context, &material);
        MaterialDescriptor { layers: &[Layer::DEFAULT; 6], ..matt() } => "`material.layers.len()` is 6, and must be from 1 to 5",
        MaterialDescriptor { layers: &[], ..matt() } => "`material.layers.len()` is 0",
        MaterialDescriptor { layers: &[Layer::DEFAULT, Layer { roughness: NAN, ..Layer::DEFAULT }], ..matt() } => "`material.layers[1].roughness` is NaN",
        MaterialDescriptor { layers: &[Layer::DEFAULT; 2], orm_map: Some(&map), ..matt() } => "`material.orm_map` has 1 of the 2 slices",
        MaterialDescriptor { emissive_layer: 1, ..matt() } => "`material.emissive_layer` is 1",
        MaterialDescriptor { mapping: Mapping::Triplanar { sharpness: 65.0 }, ..matt() } => "`material.mapping.sharpness` is 65",
        MaterialDescriptor { transmission: 1.5, ..matt() } => "`material.transmission` is 1.5",
        MaterialDescriptor { shading: Shading::Anisotropic { strength: -1.0, rotation: 0.0 }, ..matt() } => "`material.shading.strength` is -1",
    }
    refused! { |(size, slices): ([u32; 2], &[&[[u8; 4]]])| context.create_map(&MapDescriptor { encoding: Encoding::Srgb, size, slices });
        ([2, 2], &[&[[0; 4]; 3]]) => "`map.slices[0]` has a length of 3, and needs 4",
        ([0, 2], &[&[]]) => "`map` needs a texture of [0, 2, 1]",
        ([u32::MAX; 2], &[&[]]) => "`map` needs a texture of",
        ([1, 1], &[]) => "`map` needs a texture of [1, 1, 0]",
    }
    refused! { |texels: &[LightmapTexel]| Lightmap::new(context, [1, 1], texels);
        &[] => "`texels` has a length of 0, and needs 1",
        &[LightmapTexel { irradiance: Vec3::NEG_ONE, direction: Vec3::Y }] => "`texels[0].irradiance` holds -1",
    }
}

#[test]
fn meshes_and_clips() {
    let (context, corners) = (&stage().context, tile(Vec3::ZERO, 1.0));
    let good = quads(&corners);
    refused! { |mesh: MeshDescriptor<'_>| Mesh::new(context, &mesh);
        MeshDescriptor::default() => "`mesh.vertices` is empty",
        MeshDescriptor { indices: &[0, 1], ..good } => "`mesh.indices` has a length of 2",
        MeshDescriptor { indices: &[0, 1, 4], ..good } => "`mesh.indices[2]` is 4, and must be from 0 to 3",
        MeshDescriptor { vertices: &[MeshVertex { position: Vec3::NAN, ..corners[0] }; 4], ..good } => "`mesh.vertices[0].position` holds NaN",
        MeshDescriptor { vertices: &[MeshVertex::default(); 4], ..good } => "`mesh.vertices[0].normal`",
        MeshDescriptor { bones: &[0; 3], ..good } => "`mesh.bones` has a length of 3, and needs 4",
        MeshDescriptor { skin: &[SkinVertex::default(); 4], ..good } => "`mesh.skin[0].weights` are all 0",
        MeshDescriptor { lightmap_uvs: &[Vec2::INFINITY; 4], ..good } => "`mesh.lightmap_uvs[0]` holds inf",
        MeshDescriptor { morph_targets: &[&[]], ..good } => "`mesh.morph_targets[0]` has a length of 0",
        MeshDescriptor { morph_targets: &[&[MorphVertex::default(); 4][..]; 65], ..good } => "`mesh.morph_targets.len()` is 65",
    }

    let rest = BonePose::default();
    let clip = ClipDescriptor { bones: 2, frames: 1, frames_per_second: 30.0, poses: &[rest; 2] };
    refused! { |clip: ClipDescriptor<'_>| Clip::new(context, &clip);
        ClipDescriptor { frames: 3, ..clip } => "`clip.poses` has a length of 2, and needs 6: 2 bones in each of 3 frames",
        ClipDescriptor { frames: 2049, ..clip } => "`clip.frames` is 2049, and must be from 1 to 2048",
        ClipDescriptor { bones: 0, ..clip } => "`clip.bones` is 0",
        ClipDescriptor { frames_per_second: 0.0, ..clip } => "`clip.frames_per_second` is 0",
        ClipDescriptor { poses: &[rest, BonePose { rotation: Quat::IDENTITY * 2.0, ..rest }], ..clip } => "`clip.poses[1].rotation` has a length of 2",
        ClipDescriptor { poses: &[rest, BonePose { rotation: Quat::NAN, ..rest }], ..clip } => "`clip.poses[1].rotation` has a length of NaN",
    }

    let (clip, material) = (Clip::new(context, &clip).unwrap(), stage().material(matt()));
    let skin = [SkinVertex { joints: [2, 9, 0, 0], weights: Vec4::X }; 4];
    refused! { |mesh: MeshDescriptor<'_>| Object::animated(context, &Mesh::new(context, &mesh).unwrap(), &material, &clip);
        good => "`mesh.bones` is empty",
        MeshDescriptor { bones: &[0, 1, 2, 0], ..good } => "`mesh.bones[2]` is 2, and the clip has 2 bones",
        MeshDescriptor { bones: &[0; 4], skin: &skin, ..good } => "`mesh.skin` must be empty",
    }
    let mut skinned = Object::new(
        context,
        &Mesh::new(context, &MeshDescriptor { skin: &skin, ..good }).unwrap(),
        &material,
    )
    .unwrap();
    refused! { |joints: &[Affine3A]| skinned.set_joints(joints);
        &[Affine3A::IDENTITY; 2] => "`joints.len()` is 2, and must be from 3 to 256",
        &[Affine3A::NAN; 3] => "`joints[0]` holds NaN",
    }
}

#[test]
fn objects_and_instances() {
    let context = &stage().context;
    let page = Lightmap::new(context, [1, 1], &[LightmapTexel::default()]).unwrap();
    let baked = stage().material(MaterialDescriptor {
        shading: Shading::Lightmap { page: &page, region: Vec4::ONE },
        ..matt()
    });
    let mut floor = stage().floor(matt());
    let mut crowd = Object::instanced(
        context,
        &stage().mesh(&tile(Vec3::ZERO, 1.0)),
        &stage().material(matt()),
    )
    .unwrap();
    refused! { std::convert::identity::<Result<(), Error>>;
        floor.set_material(&baked) => "`mesh.lightmap_uvs` is empty",
        floor.set_transform(Affine3A::NAN) => "`transform` holds NaN",
        floor.set_style(&Style { opacity: 2.0, ..Style::default() }) => "`style.opacity` is 2",
        floor.set_ambient(Some(&Harmonics::flat(Vec3::NAN))) => "`ambient.coefficients[0]` holds NaN",
        floor.set_morph_weights(&[1.0]) => "`weights` has a length of 1, and needs 0",
        floor.instances().map(drop) => "`object` has no instances",
        crowd.set_style(&Style::default()) => "`object` is instanced",
        crowd.instances().unwrap().insert(Affine3A::NAN, &Style::default()).map(drop) => "`pose` holds NaN",
        crowd.instances().unwrap().insert(Affine3A::IDENTITY, &Style { rate: NAN, ..Style::default() }).map(drop) => "`style.rate` holds NaN",
    }
    stage().draw(&overcast(), &floor).assert_floor(1e-5, |_| Vec3::ONE);
}

#[test]
fn frames_and_lights() {
    let (context, mut view) = (&stage().context, stage().view());
    let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
    let shadows =
        SunShadows::Map { still: Sphere { center: Vec3::ZERO, radius: 0.0 }, moving: None };
    let doors = Some(BarnDoors::new(std::f32::consts::FRAC_PI_2));
    refused! { |frame: Frame<'_>| view.update(&mut encoder, &frame);
        sunlit(Vec3::ZERO) => "`frame.sun.direction` is [0, 0, 0]",
        Frame { time: NAN, ..dark() } => "`frame.time` holds NaN",
        Frame { camera: Camera::look_at(Vec3::X, Vec3::X, 1.0, 1.0), ..dark() } => "`frame.camera.view_from_world`",
        Frame { sun: Sun { shadows, ..Sun::default() }, ..dark() } => "`frame.sun.shadows.still.radius` is 0",
        Frame { cluster_depths: Some(0.0..9.0), ..dark() } => "`frame.cluster_depths.start` is 0",
        Frame { cluster_depths: Some(9.0..1.0), ..dark() } => "`frame.cluster_depths` is 9.0..1.0",
        Frame { point_lights: &[PointLight { range: -1.0, ..Default::default() }], ..dark() } => "`frame.point_lights[0].range` is -1",
        Frame { area_lights: &[AreaLight::default(); 33], ..dark() } => "`frame.area_lights.len()` is 33",
        Frame { area_lights: &[AreaLight { barn_doors: doors, ..Default::default() }], ..dark() } => "`frame.area_lights[0].barn_doors.angle`",
    }
    refused! { |size| View::new(context, size);
        0 => "`shadow_size` is 0",
        1 << 20 => "`shadow_size` is 1048576",
    }
    let volume =
        LightVolumeDescriptor { lights: &[PointLight::default()], spacing: 1.0, fade: 1.0..2.0 };
    refused! { |volume: LightVolumeDescriptor<'_>| LightVolume::bake(context, &volume, |_| false);
        LightVolumeDescriptor { lights: &[], ..volume.clone() } => "`volume.lights` is empty",
        LightVolumeDescriptor { spacing: 1e-4, ..volume.clone() } => "`volume.spacing` is too fine",
        LightVolumeDescriptor { fade: 2.0..2.0, ..volume.clone() } => "`volume.fade` is 2.0..2.0",
    }
}
