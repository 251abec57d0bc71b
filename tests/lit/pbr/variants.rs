//! Stand-ins, the default limits, WebGL2, and the pixels of `lit`.

use super::studio::*;
use crate::stage::*;
use crate::support::{Gpu, gpu};
use drift_lit::shaders::{PBR, PBR_DEPTH, PbrKey};
use drift_lit::*;
use drift_runtime::Policy;
use drift_types::glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec3, vec4};

/// Each dynamic feature of `pbr` but `GLASS_SHADOWS`, which `effects::variants` has.
const DYNAMIC: [&str; 12] = [
    "ENVIRONMENT",
    "ALPHA",
    "LOCAL_LIGHTS",
    "VERTEX_DATA",
    "UNLIT",
    "MOVING_SUN",
    "LAYERED",
    "WORLD_UVS",
    "AMBIENT_SH",
    "AREA_LIGHTS",
    "DITHER_OPACITY",
    "TRANSMISSION",
];

pub fn open(backends: wgpu::Backends, limits: wgpu::Limits) -> Stage {
    Stage::new(Box::leak(Box::new(Gpu::open(backends, limits))))
}

/// A skinned cut-out over a floor, with the data that turns on just the features in `on`.
fn draw(stage: &Stage, on: &[&str], by_lit: bool) -> Picture {
    let (context, has) = (&stage.context, |feature| on.contains(&feature));
    let map = stage.map(2, |slice, uv| vec4(uv.x, uv.y, slice as f32, 0.3 + uv.y));
    let descriptor = MaterialDescriptor {
        layers: &[Layer { repeat: 0.5, ..Layer::DEFAULT }, Layer::DEFAULT]
            [..1 + usize::from(has("LAYERED"))],
        albedo_map: Some(&map),
        layer_mask: Some(&map),
        mapping: if has("WORLD_UVS") { Mapping::TRIPLANAR } else { Mapping::Mesh },
        cutoff: Some(0.4),
        transmission: if has("TRANSMISSION") { 0.9 } else { 0.0 },
        ..Default::default()
    };
    let mode = if has("ALPHA") { AlphaMode::Blend } else { AlphaMode::Opaque };
    let options = MaterialOptions::default().with_unlit(has("UNLIT")).with_alpha_mode(mode);
    let material = Material::with_options(context, &descriptor, &options).unwrap();
    let corners = tile(Vec3::Y * 0.7, 1.0);
    let skin = |joint| [SkinVertex { joints: [joint; 4], weights: Vec4::X }; 4];
    let (first, more, colors) = (skin(0), skin(1), [vec4(1.0, 0.5, 0.2, 0.9); 4]);
    let data = VertexData::default().with_colors(&colors).with_second_uvs(&[Vec2::ONE; 4]);
    let data = if has("VERTEX_DATA") { data.with_more_skin(&more) } else { VertexData::default() };
    let mesh = Mesh::with_data(context, &MeshDescriptor { skin: &first, ..quads(&corners) }, &data);
    let mut object = Object::new(context, &mesh.unwrap(), &material).unwrap();
    object.set_joints(&[Affine3A::from_rotation_y(0.2), Affine3A::from_rotation_x(0.3)]).unwrap();
    let opacity = if has("DITHER_OPACITY") { 0.7 } else { 1.0 };
    object.set_style(&Style { opacity, ..Style::default() }).unwrap();
    object.set_ambient(has("AMBIENT_SH").then_some(&Harmonics::flat(Vec3::Z))).unwrap();
    // It has the object's key less its own features, so that there are few pipelines to compile.
    let ground = tile(Vec3::ZERO, HALF);
    let mesh = Mesh::new(context, &MeshDescriptor { skin: &first, ..quads(&ground) }).unwrap();
    let grey = layer(Vec3::splat(0.4), 0.5, 0.0);
    let grey = stage.material(MaterialDescriptor { layers: &grey, cutoff: Some(0.4), ..matt() });
    let floor = Object::new(context, &mesh, &grey).unwrap();

    let sphere = |radius| Sphere { center: Vec3::ZERO, radius };
    let shadows =
        SunShadows::Map { still: sphere(9.0), moving: has("MOVING_SUN").then(|| sphere(3.0)) };
    let panels = [AreaLight {
        position: vec3(0.0, 1.5, 1.5),
        rotation: Quat::from_rotation_x(-0.5),
        ..Default::default()
    }];
    let frame = Frame {
        camera: camera_from(Vec3::Y),
        sun: Sun { shadows, color: Vec3::splat(0.5), ..Sun::default() },
        cluster_depths: Some(5.0..15.0),
        area_lights: &panels[..usize::from(has("AREA_LIGHTS"))],
        ..Frame::default()
    };
    if by_lit {
        return stage
            .draw_all(&frame, &[&floor, &object].map(|it| (it, Some(ShadowLayer::Moving))));
    }
    let bulb = PointLight { position: vec3(-1.0, 2.0, 0.5), ..PointLight::default() };
    let lights = [LocalLight::point(bulb).with_shadow(true)];
    let environment = has("ENVIRONMENT")
        .then(|| Environment::from_radiance(context, 16, |d| 0.3 + 0.3 * d).unwrap());
    let lighting = Lighting::default().with_environment(environment.as_ref());
    let lighting = lighting.with_local_lights(&lights[..usize::from(has("LOCAL_LIGHTS"))]);
    let shot = Shot {
        bloom: has("bloom").then(|| Bloom::default().with_threshold(0.1).with_intensity(0.5)),
        ..shot(frame)
    };
    shot.lit_by(lighting).on(stage, &mut stage.view(), &[&floor, &object])
}

fn all_but(left_out: &[&str]) -> Vec<&'static str> {
    DYNAMIC.into_iter().filter(|feature| !left_out.contains(feature)).collect()
}

#[test]
fn each_dynamic_features_stand_in_draws_its_variants_picture() {
    let all: PbrKey = DYNAMIC.join(",").parse().unwrap();
    let bits = all.with_glass_shadows(true).variant().unwrap().dynamic_bits();
    assert_eq!(bits, (2 << DYNAMIC.len()) - 1);
    let standing_in = &Stage::new(gpu());
    standing_in.context.compiler().set_policy(Policy::AlwaysStandIn);
    let plain = draw(standing_in, &[], false);
    let each = DYNAMIC.into_iter().map(|feature| vec![feature]);
    for on in each.chain([vec![], all_but(&["UNLIT"]), all_but(&["UNLIT", "ALPHA", "AMBIENT_SH"])])
    {
        let stand_in = draw(standing_in, &on, false);
        assert_eq!(stand_in.differences(&draw(stage(), &on, false), 1.0 / 255.0), 0, "{on:?}");
        assert_eq!(stand_in.differences(&plain, 0.01) > 20, !on.is_empty(), "{on:?}");
    }
}

#[test]
fn with_none_of_the_new_features_it_draws_the_pixels_of_lit() {
    let old = all_but(&DYNAMIC[..5]);
    assert_eq!(draw(stage(), &old, false).differences(&draw(stage(), &old, true), CLOSE), 0);
}

#[test]
fn so_it_does_for_crowds_lightmaps_anisotropy_baked_lights_and_virtual_shadows() {
    let context = &stage().context;
    let texel = LightmapTexel { irradiance: vec3(0.1, 0.3, 0.2), direction: Vec3::Y };
    let page = Lightmap::new(context, [1, 1], &[texel]).unwrap();
    let shading = Shading::Lightmap { page: &page, region: Vec4::ONE };
    let corners = tile(Vec3::Y * 0.7, 0.8);
    let mesh = MeshDescriptor { bones: &[0; 4], lightmap_uvs: &[Vec2::ZERO; 4], ..quads(&corners) };
    let poses = [BonePose { translation: Vec3::Z * 0.2, rotation: Quat::from_rotation_y(0.3) }];
    let clip = ClipDescriptor { bones: 1, frames: 1, frames_per_second: 1.0, poses: &poses };
    let (mesh, clip) = (Mesh::new(context, &mesh).unwrap(), Clip::new(context, &clip).unwrap());
    let baked = stage().material(MaterialDescriptor { shading, ..Default::default() });
    let mut crowd = Object::animated(context, &mesh, &baked, &clip).unwrap();
    crowd.instances().unwrap().insert(Affine3A::IDENTITY, &Style::default()).unwrap();
    let shading = Shading::Anisotropic { strength: 0.8, rotation: 0.5 };
    let layers = &layer(Vec3::splat(0.6), 0.4, 0.7);
    let floor = stage().floor(MaterialDescriptor { layers, shading, ..Default::default() });

    let lights = &[PointLight { position: vec3(1.0, 1.0, -1.0), range: 3.0, ..Default::default() }];
    let volume = LightVolumeDescriptor { lights, spacing: 0.5, fade: 8.0..12.0 };
    let volume = LightVolume::bake(context, &volume, |_| false).unwrap();
    let settings = VirtualShadowSettings { slots_per_axis: 4, page_size: 16, ..Default::default() };
    let still = Sphere { center: Vec3::ZERO, radius: 4.0 };
    let shadows = SunShadows::Virtual { settings, still, moving: None };
    let frame = Frame {
        camera: camera_from(Vec3::Y),
        sun: Sun { shadows, ..Sun::default() },
        light_volume: Some(&volume),
        ..Frame::default()
    };
    let by_lit =
        stage().draw_all(&frame, &[&floor, &crowd].map(|it| (it, Some(ShadowLayer::Moving))));
    assert!(by_lit.differences(&stage().draw(&frame, &floor), 0.05) > 600);
    assert_eq!(shot(frame).of(&[&floor, &crowd]).differences(&by_lit, CLOSE), 0);
}

#[test]
fn warming_stand_ins_leaves_no_draw_without_a_pipeline() {
    let stage = &open(wgpu::Backends::NOOP, wgpu::Limits::default());
    stage.context.compiler().begin_frame();
    let (painter, mut view) = (Painter::new(&stage.context, TargetFormats::HDR), stage.view());
    let blend = MaterialOptions::default().with_alpha_mode(AlphaMode::Blend);
    let objects = [stage.floor(matt()), stage.sheet(1.0, Vec3::X, blend.with_one_sided(true))];
    let lights = [LocalLight::point(PointLight::default()).with_shadow(true)];
    let shot = shot(dark()).lit_by(Lighting::default().with_local_lights(&lights));
    let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
    view.update_with(&mut encoder, &shot.frame, &shot.lighting).unwrap();
    painter.warm(view.pbr_key(), &objects).unwrap().wait();
    shot.on(stage, &mut view, &objects.each_ref());
    let stats = stage.context.compiler().stats();
    assert!(stats.substituted > 0 && stats.skipped == 0, "{stats:?}");
}

#[test]
fn every_variant_and_stand_in_fits_the_default_limits() {
    let stage = open(wgpu::Backends::NOOP, wgpu::Limits::default());
    let compiler = stage.context.compiler();
    let state = mesh_state("test").with_target(HDR_FORMAT);
    let (pbr, depth) = (compiler.render(&PBR, state), compiler.render(&PBR_DEPTH, shadow_state()));
    let keys = PBR.keys().unwrap();
    assert_eq!(
        (pbr.keys().unwrap(), depth.keys().unwrap()),
        (keys.clone(), PBR_DEPTH.keys().unwrap())
    );
    // A stand-in has all that its variants have, and one more uniform.
    assert!(pbr.warm_stand_ins(keys).unwrap().wait().is_finished());
    assert!(depth.warm(depth.keys().unwrap()).unwrap().wait().is_finished());
    assert_eq!((compiler.take_failures(), compiler.step_downs()), (Vec::new(), Vec::new()));
}

#[test]
fn it_makes_no_small_device_step_down_further_than_lit_does() {
    let stepped = |limits| {
        let steps = open(wgpu::Backends::NOOP, limits).context.compiler().step_downs();
        Vec::from_iter(steps.into_iter().map(|step| step.feature))
    };
    assert_eq!(stepped(wgpu::Limits::downlevel_defaults()), [""; 0]);
    assert_eq!(stepped(wgpu::Limits::downlevel_webgl2_defaults()), ["SHADOWS", "CLUSTERED"]);
}

#[cfg(target_os = "linux")]
#[test]
fn under_the_limits_of_webgl2_the_picture_is_the_same() {
    let small = &open(wgpu::Backends::GL, wgpu::Limits::downlevel_webgl2_defaults());
    let on = [all_but(&["UNLIT", "AMBIENT_SH"]), vec!["bloom"]].concat();
    let expected = draw(stage(), &on, false);
    for policy in [Policy::Wait, Policy::AlwaysStandIn] {
        small.context.compiler().set_policy(policy);
        let wrong = draw(small, &on, false).differences(&expected, 0.02);
        assert!(wrong < 20, "{wrong} pixels differ under {policy:?}");
    }
    let stepped =
        Vec::from_iter(small.context.compiler().step_downs().into_iter().map(|step| step.feature));
    assert_eq!(stepped, ["SHADOWS", "CLUSTERED"]);
}
