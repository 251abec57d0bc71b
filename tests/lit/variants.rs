//! Every variant on a device, every pair of feature values on the adapter, and small devices.

use crate::stage::*;
use crate::support::{Gpu, gpu};
use drift_lit::shaders::{DEPTH, LIT, LitKey, Model, Shadows};
use drift_lit::*;
use drift_runtime::{Key, Policy, RenderPipelines, Shader};
use drift_types::glam::{Affine3A, Quat, Vec3, Vec4, vec3, vec4};
use std::collections::HashSet;

fn open(backends: wgpu::Backends, limits: wgpu::Limits) -> Stage {
    Stage::new(Box::leak(Box::new(Gpu::open(backends, limits))))
}

#[test]
fn the_library_keeps_to_its_budgets() {
    assert!(LIT.keys().unwrap().len() <= 4096);
    assert!(include_bytes!("../../drift-lit/src/generated/shaders.drift").len() <= 256 << 10);
}

#[test]
fn each_headline_feature_has_texts_of_its_own_without_the_branch_not_taken() {
    let base = LitKey::new().with_shadows(Shadows::Map).with_instanced(true);
    for (key, only_with_it) in [
        (base.with_moving_sun(true), "border_fade"),
        (base.with_layered(true), "layer_weight"),
        (base.with_world_uvs(true), "whiteout"),
        (base.with_animated(true), "sample_clip"),
    ] {
        assert!(key.variant().unwrap().wgsl().contains(only_with_it), "{key}");
        assert!(!base.variant().unwrap().wgsl().contains(only_with_it), "{key}");
    }
}

#[test]
fn every_variant_and_stand_in_makes_a_pipeline_within_the_default_limits() {
    fn sweep<K: Key>(shader: &Shader<K>, pipelines: &RenderPipelines<K>) {
        let keys = shader.keys().unwrap();
        assert_eq!(pipelines.keys().unwrap(), keys);
        assert!(pipelines.warm(keys).unwrap().wait().is_finished());
    }
    let stage = open(wgpu::Backends::NOOP, wgpu::Limits::default());
    sweep(&LIT, &stage.lit);
    sweep(&DEPTH, &stage.depth);
    let compiler = stage.context.compiler();
    assert_eq!((compiler.take_failures(), compiler.step_downs()), (Vec::new(), Vec::new()));
    assert!(compiler.stats().compiled > 1000);
}

/// Every key of `lit` has a value from each of these.
fn choices() -> Vec<Vec<String>> {
    let flags = "INSTANCED ANIMATED SKINNED MORPHED CUTOUT CLUSTERED LIGHT_VOLUME MOVING_SUN LAYERED \
                 WORLD_UVS AMBIENT_SH AREA_LIGHTS DITHER_OPACITY TRANSMISSION";
    let mut choices = Vec::from_iter(
        flags.split(' ').map(|flag| vec![format!("{flag}=false"), format!("{flag}=true")]),
    );
    choices.push(
        Model::VALUES.iter().map(|model| format!("MODEL={model:?}").to_uppercase()).collect(),
    );
    choices.push(
        Shadows::VALUES
            .iter()
            .map(|shadows| format!("SHADOWS={shadows:?}").to_uppercase())
            .collect(),
    );
    choices
}

/// A few keys among which is every pair of values that the rules allow.
fn keys_covering_pairs() -> Vec<LitKey> {
    let (choices, mut rng) = (choices(), fastrand::Rng::with_seed(4));
    let mut candidates = Vec::new();
    while candidates.len() < 300 {
        let values =
            Vec::from_iter(choices.iter().map(|values| rng.choice(values).unwrap().as_str()));
        let key: LitKey = values.join(",").parse().unwrap();
        let pairs =
            (0..values.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let pairs =
            HashSet::<_>::from_iter(pairs.map(|(first, second)| (values[first], values[second])));
        candidates.extend(key.variant().is_ok().then_some((key, pairs)));
    }
    let mut left =
        HashSet::<_>::from_iter(candidates.iter().flat_map(|(_, pairs)| pairs.iter().copied()));
    let all: usize = (0..choices.len())
        .map(|at| choices[at].len() * choices[..at].iter().map(Vec::len).sum::<usize>())
        .sum();
    // ANIMATED without INSTANCED, and either of them with SKINNED or MORPHED.
    assert_eq!(left.len(), all - 5);

    let mut keys = Vec::new();
    while !left.is_empty() {
        let (key, pairs) =
            candidates.iter().max_by_key(|(_, pairs)| pairs.intersection(&left).count()).unwrap();
        left.retain(|pair| !pairs.contains(pair));
        keys.push(*key);
    }
    keys
}

/// Data for every feature, so that any key can draw it.
struct Everything {
    floor: Object,
    single: Object,
    crowd: Object,
    volume: LightVolume,
}

const LAMP: [PointLight; 1] =
    [PointLight { position: Vec3::Y, range: 3.0, color: Vec3::X, falloff: Falloff::Smooth }];

impl Everything {
    fn new(stage: &Stage) -> Self {
        let context = &stage.context;
        let page = Lightmap::new(
            context,
            [1, 1],
            &[LightmapTexel { irradiance: Vec3::splat(0.2), direction: Vec3::Y }],
        )
        .unwrap();
        let map = stage.map(2, |slice, uv| vec4(uv.x, uv.y, slice as f32, 0.3 + uv.y));
        let material = stage.material(MaterialDescriptor {
            layers: &[Layer { repeat: 0.5, ..Layer::DEFAULT }, Layer::DEFAULT],
            albedo_map: Some(&map),
            layer_mask: Some(&map),
            mapping: Mapping::TRIPLANAR,
            cutoff: Some(0.5),
            transmission: 0.5,
            shading: Shading::Lightmap { page: &page, region: Vec4::ONE },
            ..Default::default()
        });
        let corners = tile(Vec3::Y * 0.7, 1.0);
        let rigid = MeshDescriptor {
            bones: &[0; 4],
            lightmap_uvs: &corners.map(|corner| corner.uv),
            ..quads(&corners)
        };
        let soft = MeshDescriptor {
            skin: &[SkinVertex { joints: [0; 4], weights: Vec4::X }; 4],
            morph_targets: &[&[MorphVertex { position: Vec3::X * 0.2, normal: Vec3::ZERO }; 4]],
            ..rigid
        };
        let poses = [BonePose { translation: Vec3::Z * 0.2, rotation: Quat::from_rotation_y(0.3) }];
        let clip = Clip::new(
            context,
            &ClipDescriptor { bones: 1, frames: 1, frames_per_second: 1.0, poses: &poses },
        )
        .unwrap();

        let style = Style { opacity: 0.8, ..Style::default() };
        let mut single =
            Object::new(context, &Mesh::new(context, &soft).unwrap(), &material).unwrap();
        single.set_style(&style).unwrap();
        single.set_joints(&[Affine3A::from_rotation_y(0.2)]).unwrap();
        single.set_morph_weights(&[1.0]).unwrap();
        let mut crowd =
            Object::animated(context, &Mesh::new(context, &rigid).unwrap(), &material, &clip)
                .unwrap();
        crowd.instances().unwrap().insert(Affine3A::IDENTITY, &style).unwrap();
        for object in [&mut single, &mut crowd] {
            object.set_ambient(Some(&Harmonics::flat(Vec3::splat(0.3)))).unwrap();
        }
        let volume = LightVolumeDescriptor { lights: &LAMP, spacing: 0.5, fade: 8.0..12.0 };
        Self {
            floor: stage.floor(matt()),
            single,
            crowd,
            volume: LightVolume::bake(context, &volume, |_| false).unwrap(),
        }
    }

    fn frame<'a>(&'a self, area_lights: &'a [AreaLight]) -> Frame<'a> {
        let sphere = |radius| Sphere { center: Vec3::ZERO, radius };
        Frame {
            camera: camera_from(Vec3::Y),
            sun: Sun {
                shadows: SunShadows::Map { still: sphere(5.0), moving: Some(sphere(3.0)) },
                ..Sun::default()
            },
            point_lights: &LAMP,
            cluster_depths: Some(5.0..15.0),
            area_lights,
            light_volume: Some(&self.volume),
            ..Frame::default()
        }
    }

    fn draw(&self, stage: &Stage, key: LitKey, policy: Policy) -> Picture {
        let object = if key.instanced() { &self.crowd } else { &self.single };
        stage.draw_with(
            &mut stage.view(),
            &self.frame(&panel()),
            &[(object, Some(ShadowLayer::Moving))],
            |_| key,
            policy,
        )
    }
}

fn panel() -> [AreaLight; 1] {
    [AreaLight { position: vec3(0.0, 1.5, 1.5), ..AreaLight::default() }]
}

#[test]
fn every_pair_of_feature_values_draws_and_so_does_its_stand_in() {
    // A compiler of its own, which has no variant yet to give in place of a stand-in.
    let stage = Stage::new(gpu());
    stage.context.compiler().begin_frame();
    let everything = Everything::new(&stage);
    for key in keys_covering_pairs() {
        stage.lit.warm_stand_ins([key]).unwrap().wait();
        let stand_in = everything.draw(&stage, key, Policy::Substitute);
        let variant = everything.draw(&stage, key, Policy::Wait);
        let mean = variant.mean();
        assert!(
            mean.is_finite() && (0.1..0.3).contains(&mean.w) && mean.x > 0.1 * mean.w,
            "{key}: {mean}"
        );
        assert_eq!(stand_in.differences(&variant, 1.0 / 255.0), 0, "{key}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn under_the_limits_of_webgl2_clusters_fall_away_and_the_picture_is_the_same() {
    let small = open(wgpu::Backends::GL, wgpu::Limits::downlevel_webgl2_defaults());
    let stepped =
        Vec::from_iter(small.context.compiler().step_downs().into_iter().map(|step| step.feature));
    assert!(stepped.contains(&"CLUSTERED".into()), "{stepped:?}");
    let draw = |stage: &Stage, casts: bool| {
        let everything = Everything::new(stage);
        let actors = [
            (&everything.floor, None),
            (&everything.single, casts.then_some(ShadowLayer::Still)),
            (&everything.crowd, casts.then_some(ShadowLayer::Moving)),
        ];
        stage.draw_all(&everything.frame(&panel()), &actors)
    };
    let picture = draw(&small, true);
    assert!(picture.differences(&draw(&small, false), 0.05) > 100, "there is no shadow");
    let wrong = picture.differences(&draw(stage(), true), 0.02);
    assert!(wrong < 20, "{wrong} pixels differ");
}
