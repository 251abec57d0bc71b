//! Blending, coverage, sides and unlit materials.

use super::studio::*;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Mat4, Vec3, Vec4, vec3, vec4};

fn blend(alpha: f32) -> MaterialOptions<'static> {
    unlit().with_alpha_mode(AlphaMode::Blend).with_alpha(alpha)
}

#[test]
fn unlit_grey_stays_grey_in_the_dark_and_in_the_sun() {
    let grey = stage().sheet(0.0, Vec3::splat(0.5), unlit());
    shot(dark()).of(&[&grey]).assert_flat(Vec3::splat(0.5));
    shot(sunlit(Vec3::Y)).of(&[&grey]).assert_flat(Vec3::splat(0.5));
}

#[test]
fn red_at_a_half_over_blue_is_half_of_each() {
    let (red, blue) =
        (stage().sheet(1.0, Vec3::X, blend(0.5)), stage().sheet(0.0, Vec3::Z, unlit()));
    shot(dark()).of(&[&red, &blue]).assert_flat(vec3(0.5, 0.0, 0.5));
    let opaque = stage().sheet(1.0, Vec3::X, unlit().with_alpha(0.5));
    shot(dark()).of(&[&opaque, &blue]).assert_flat(Vec3::X);
}

#[test]
fn blended_draws_test_depth_and_write_none_whichever_way_it_runs() {
    let mut reversed = shot(Frame { sky: Sky::flat(Vec3::Z), ..dark() });
    let plain = reversed.clone();
    let flip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
    reversed.frame.camera.clip_from_view = flip * plain.frame.camera.clip_from_view;
    reversed.formats = TargetFormats::HDR.with_reversed_depth(true);
    let near = stage().sheet(1.0, Vec3::X, blend(0.5));
    let far = stage().sheet(0.5, Vec3::Y, blend(0.5));
    let cover = stage().sheet(0.7, Vec3::ZERO, unlit());
    for shot in [plain, reversed] {
        shot.of(&[&near, &far]).assert_flat(vec3(0.25, 0.5, 0.25));
        shot.of(&[&far, &near, &cover]).assert_flat(vec3(0.5, 0.0, 0.0));
    }
}

#[test]
fn alpha_is_the_product_of_the_map_the_material_the_vertex_and_the_style() {
    let (context, map) = (&stage().context, stage().map(1, |_, _| vec4(1.0, 1.0, 1.0, 0.8)));
    let material = MaterialDescriptor { albedo_map: Some(&map), ..matt() };
    let material = Material::with_options(context, &material, &blend(0.5)).unwrap();
    let colors = [vec4(1.0, 0.5, 0.0, 0.75); 4];
    let data = VertexData::default().with_colors(&colors);
    let mesh = Mesh::with_data(context, &quads(&tile(Vec3::ZERO, HALF)), &data).unwrap();
    let mut object = Object::new(context, &mesh, &material).unwrap();
    for (complement, share) in [(false, 0.9), (true, 0.1)] {
        object.set_style(&Style { opacity: 0.9, complement, ..Style::default() }).unwrap();
        shot(dark()).of(&[&object]).assert_flat(vec3(1.0, 0.5, 0.0) * 0.8 * 0.5 * 0.75 * share);
    }
}

#[test]
fn haze_fades_added_light_to_nothing() {
    let glow = stage().sheet(1.0, Vec3::X, blend(0.5).with_alpha_mode(AlphaMode::Add));
    for haze in [0.0, 0.1, 5.0] {
        let frame = Frame { sky: Sky { haze, ..Sky::flat(Vec3::Z) }, ..dark() };
        shot(frame).of(&[&glow]).assert_floor(CLOSE, |point| {
            let metres = (point + Vec3::Y).distance(Vec3::Y * 10.0);
            vec3(0.5 * (-haze * metres).exp(), 0.0, 1.0)
        });
    }
}

#[test]
fn under_msaa_a_cut_outs_edge_is_smooth_and_without_it_hard() {
    let map = stage().map(1, |_, uv| Vec3::ONE.extend(0.8 * uv.x + 0.2 * uv.y));
    let material = MaterialDescriptor { albedo_map: Some(&map), cutoff: Some(0.5), ..matt() };
    let leaf =
        |mode| stage().pbr_object(&tile(Vec3::ZERO, HALF), material, unlit().with_alpha_mode(mode));
    let msaa = Shot { formats: TargetFormats::HDR.with_samples(4), ..shot(dark()) };
    let (smooth, hard) =
        (msaa.of(&[&leaf(AlphaMode::Coverage)]), msaa.of(&[&leaf(AlphaMode::Opaque)]));
    let is_partial = |pixel: Vec4| (0.1..0.9).contains(&pixel.x);
    assert!((20..200).contains(&smooth.count(is_partial)), "{}", smooth.count(is_partial));
    assert_eq!(hard.count(is_partial), 0);
    assert!((smooth.mean().x - 0.5).abs() < 0.02 && (hard.mean().x - 0.5).abs() < 0.02);
    assert_eq!(shot(dark()).of(&[&leaf(AlphaMode::Coverage)]).differences(&hard, 0.0), 0);
}

#[test]
fn one_side_is_drawn_and_it_is_the_same_side_in_a_mirror() {
    let is_seen = |object: &Object| {
        [Vec3::Y, Vec3::NEG_Y].map(|from| {
            shot(Frame { camera: camera_from(from), ..dark() }).of(&[object]).mean().x > 0.9
        })
    };
    assert_eq!(is_seen(&stage().sheet(0.0, Vec3::ONE, unlit())), [true, true]);
    let mut sheet = stage().sheet(0.0, Vec3::ONE, unlit().with_one_sided(true));
    assert_eq!(is_seen(&sheet), [true, false]);
    let mirror = Affine3A::from_scale(vec3(-1.0, 1.0, 1.0));
    sheet.set_transform(mirror).unwrap();
    assert_eq!(is_seen(&sheet), [true, false]);

    let mesh = stage().mesh(&tile(Vec3::ZERO, HALF));
    let mut crowd = Object::instanced(&stage().context, &mesh, sheet.material()).unwrap();
    let first = crowd.instances().unwrap().insert(mirror, &Style::default()).unwrap();
    assert_eq!(is_seen(&crowd), [true, false]);
    crowd.instances().unwrap().insert(Affine3A::IDENTITY, &Style::default()).unwrap();
    assert_eq!(crowd.culled_face(), None);
    crowd.instances().unwrap().set_pose(first, Affine3A::IDENTITY).unwrap();
    assert_eq!(crowd.culled_face(), Some(wgpu::Face::Back));
}
