//! Surfaces of a user's own.

#[rustfmt::skip]
#[path = "raised/generated/shaders.rs"]
mod shaders;

use super::studio::*;
use crate::library::in_checkout;
use crate::stage::*;
use crate::support::{assert_snippets_are_in, gpu};
use drift_lit::*;
use drift_runtime::{Policy, Table};
use drift_shaders::Build;
use drift_types::GpuType;
use drift_types::glam::{Affine3A, Vec3, Vec4, vec3, vec4};
use wgpu::util::DeviceExt;

const RAISED: SurfaceShaders = SurfaceShaders::new(&shaders::RAISED, &shaders::RAISED_DEPTH)
    .with_overlay(&shaders::RAISED_OVERLAY);

/// A cut-out whose own maps multiply to the colour and the holes of `library_map`.
fn raised(stage: &Stage, glow_and_lift: Vec4) -> Material {
    let uniform = stage.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: &glow_and_lift.to_bytes(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let view = |map: wgpu::Texture| {
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        map.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
    };
    let base = stage.material(MaterialDescriptor { cutoff: Some(0.5), ..matt() });
    let group = shaders::RaisedGroup {
        base: base.resources(),
        glow_and_lift: uniform.as_entire_buffer_binding(),
        first: &view(stage.map(1, |_, _| vec4(0.2, 1.0, 1.0, 1.0))),
        second: &view(stage.map(1, |_, _| vec4(1.0, 0.4, 1.0, 1.0))),
        third: &view(stage.map(1, |_, _| vec4(1.0, 1.0, 0.6, 1.0))),
        holes: &view(library_map(stage)),
    };
    base.with_surface(&stage.context, RAISED, &group).unwrap()
}

fn library_map(stage: &Stage) -> wgpu::Texture {
    stage.map(1, |_, uv| vec4(0.2, 0.4, 0.6, f32::from(uv.x < 0.5 || uv.y < 0.5)))
}

fn slanting() -> Shot<'static> {
    let mut frame =
        Frame { camera: camera_from(vec3(0.0, 1.0, 0.5)), ..sunlit(vec3(1.0, 1.0, 0.0)) };
    let still = Sphere { center: Vec3::ZERO, radius: 4.0 };
    frame.sun.shadows = SunShadows::Map { still, moving: None };
    shot(frame)
}

#[test]
fn raising_every_vertex_gives_the_picture_and_the_shadow_of_a_higher_object() {
    let corners = tile(vec3(0.7, 0.25, 0.3), 0.6);
    let (floor, map) = (stage().floor(matt()), library_map(stage()));
    let cut_out = MaterialDescriptor { albedo_map: Some(&map), cutoff: Some(0.5), ..matt() };
    let mut placed = stage().object(&corners, cut_out);
    let low = slanting().of(&[&floor, &placed]);
    placed.set_transform(Affine3A::from_translation(Vec3::Y)).unwrap();
    let high = slanting().of(&[&floor, &placed]);
    assert!(high.differences(&low, 0.1) > 300 && high.near(-0.8, 0.0) == Vec3::ZERO);

    for policy in [Policy::Wait, Policy::AlwaysStandIn] {
        let stage = &Stage::new(gpu());
        stage.context.compiler().set_policy(policy);
        let object = Object::new(&stage.context, &stage.mesh(&corners), &raised(stage, Vec4::W));
        let seen =
            slanting().on(stage, &mut stage.view(), &[&stage.floor(matt()), &object.unwrap()]);
        assert_eq!(seen.differences(&high, CLOSE), 0, "{policy:?}");
        assert_eq!(stage.context.compiler().stats().substituted > 0, policy != Policy::Wait);
        assert_eq!(stage.context.compiler().step_downs(), []);
    }
}

#[test]
fn an_overlay_follows_a_surface_that_has_a_shader_for_it() {
    let (context, mesh) = (&stage().context, stage().mesh(&tile(Vec3::ZERO, 1.0)));
    let object = Object::new(context, &mesh, &raised(stage(), Vec4::ONE)).unwrap();
    let red = Overlay::new(context, &OverlayStyle::default().with_color(Vec3::X), None).unwrap();
    let overlaid = slanting().with(stage(), &mut stage().view(), &[], |pass, painter, view| {
        assert!(painter.draw(pass, view, &object).unwrap());
        assert!(painter.draw_overlay(pass, view, &object, &red).unwrap());
    });
    let drawn = slanting().of(&[&object]).count(|pixel| pixel.x > 0.5);
    assert!(drawn > 500 && overlaid.count(|pixel| pixel.x > 0.5) == drawn);
    assert_eq!(overlaid.count(|pixel| pixel.y > 0.0), 0);
}

#[test]
fn a_feature_that_a_surface_left_out_is_an_error_that_names_it() {
    let mut floor = stage().floor(matt());
    floor.set_material(&raised(stage(), Vec4::ZERO)).unwrap();
    floor.set_ambient(Some(&Harmonics::default())).unwrap();
    let painter = Painter::new(&stage().context, TargetFormats::HDR);
    let error = painter.warm(stage().view().pbr_key(), [&floor]).unwrap_err().to_string();
    assert!(error.contains("AMBIENT_SH") && error.contains("`raised`"), "{error}");
}

#[test]
fn a_group_that_the_shaders_do_not_list_is_refused() {
    let plain = stage().material(matt());
    let error = plain.with_surface(&stage().context, RAISED, &plain.resources()).unwrap_err();
    assert!(
        error.to_string().starts_with("`group` is `lit_pbr_material`, which is not"),
        "{error}"
    );
}

#[test]
fn a_surface_edits_the_light_and_reloads() {
    let stage = &Stage::new(gpu());
    let mut floor = stage.floor(matt());
    floor.set_material(&raised(stage, vec4(0.1, 0.2, 0.3, 0.0))).unwrap();
    let seen = || shot(dark()).on(stage, &mut stage.view(), &[&floor]).near(-1.0, -1.0);
    assert!(seen().abs_diff_eq(vec3(0.1, 0.2, 0.3), CLOSE));

    let (folder, library) = (tempfile::tempdir().unwrap(), in_checkout("drift-lit"));
    let manifest = include_str!("raised/drift.toml")
        .replace("\"../../../../drift-lit\"", &format!("{library:?}"));
    let module = include_str!("raised/raised.wgsl").replace("lift.rgb", "lift.bgr");
    std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
    std::fs::write(folder.path().join("raised.wgsl"), module).unwrap();
    let edited = Build::new().manifest(folder.path()).compile().unwrap();
    let edited = Table::from_bytes(edited.table_bytes()).unwrap();
    stage.context.compiler().reload(&shaders::TABLE, &edited).unwrap().wait();
    assert!(seen().abs_diff_eq(vec3(0.3, 0.2, 0.1), CLOSE));
}

#[test]
fn the_generated_files_are_fresh() {
    for folder in ["examples/surface", "tests/lit/pbr/raised"] {
        let output = Build::new().manifest(in_checkout(folder)).compile().unwrap();
        assert!(output.warnings().is_empty(), "{:?}", output.warnings());
        let kept = |name| std::fs::read(in_checkout(folder).join("generated").join(name)).unwrap();
        assert!(
            kept("shaders.drift") == output.table_bytes()
                && kept("shaders.rs") == output.rust().as_bytes(),
            "run `cargo run -- build {folder} --out {folder}/generated`"
        );
    }
}

#[test]
fn maps_that_a_surface_leaves_out_make_room_for_its_own_on_every_target() {
    let (folder, library) = (tempfile::tempdir().unwrap(), in_checkout("drift-lit"));
    let build = |without: &str| {
        let manifest = format!(
            "libraries.drift-lit.path = {library:?}
            targets = ['webgpu', 'webgl2']
            groups.own = {{ extends = 'lit_pbr_material', module = 'own', without = [{without}] }}
            shaders.own = {{ extends = 'drift-lit::pbr', groups = ['own'], keep = [] }}"
        );
        let maps =
            (20..27).map(|at| format!("@group(1) @binding({at}) var map{at}: texture_2d<f32>;"));
        std::fs::write(folder.path().join("own.wgsl"), String::from_iter(maps)).unwrap();
        std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
        Build::new().manifest(folder.path()).compile().map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(build("'lightmap_irradiance', 'lightmap_directions', 'layer_mask'"), Ok(()));
    assert!(build("").unwrap_err().contains("16"));
}

#[test]
fn a_users_own_features_of_the_same_names_steer_none_of_the_librarys_shaders() {
    let folder = tempfile::tempdir().unwrap();
    let library = in_checkout("drift-lit");
    std::fs::create_dir(folder.path().join("other")).unwrap();
    std::fs::write(folder.path().join("other/drift.toml"), "features.ALPHA = {}").unwrap();
    let texts = |settings: &str| {
        let manifest = format!(
            "include = []\nlibraries.drift-lit.path = {library:?}\n{settings}
            shaders.lit = {{ extends = 'drift-lit::lit', keep = ['CUTOUT', 'SKINNED'] }}
            shaders.pbr = {{ extends = 'drift-lit::pbr', keep = ['ALPHA', 'EYE'] }}"
        );
        std::fs::write(folder.path().join("drift.toml"), manifest).unwrap();
        Build::new().manifest(folder.path()).compile().unwrap().table_bytes().to_vec()
    };
    let own = "libraries.other.path = 'other'\nfeatures.UNLIT.values = [1, 2]
        defines = { SKIN = true, EYE = true }";
    assert!(texts(own) == texts(""));
}

#[test]
fn the_manual_quotes_the_example() {
    let page = include_str!("../../../docs/lit/own-surface.md");
    assert_snippets_are_in(page, &[include_str!("../../../examples/surface/main.rs")]);
    let manifest = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(include_str!("../../../examples/surface/drift.toml").contains(manifest));
}
