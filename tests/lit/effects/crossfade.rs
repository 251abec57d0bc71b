//! Two objects that share the pixels of one.

use crate::scene::set::*;
use crate::stage::*;
use drift_lit::scene::{Node, Shape, Shot};
use drift_lit::*;
use drift_types::glam::{Quat, Vec3};

/// Of each 64 pixels, how many are red and how many are green.
fn shares(set: &mut Set) -> [usize; 2] {
    let picture = set.draw(dark()).0;
    [0, 1].map(|channel| picture.count(|pixel| pixel[channel] > 0.5) / 64)
}

/// A red floor and a green one just below it, each of a kind, with the nodes that have their styles.
fn pair(set: &mut Set, kind: &str) -> [(Node, Node); 2] {
    let (context, still) = (&stage().context, [MorphVertex::default(); 4]);
    let poses = [0.0, 1.0].map(|y| BonePose { translation: Vec3::Y * y, rotation: Quat::IDENTITY });
    let clip = ClipDescriptor { bones: 1, frames: 2, frames_per_second: 1.0, poses: &poses };
    let clip = (kind == "animated").then(|| Clip::new(context, &clip).unwrap());
    [(Vec3::X, 0.1), (Vec3::Y, 0.0)].map(|(color, height)| {
        let (floor, material) = (tile(Vec3::Y * height, HALF), set.unlit(color));
        let mesh = MeshDescriptor { bones: &[0; 4], ..quads(&floor) };
        if kind == "morphed" {
            let shape = Shape::new(context, &MeshDescriptor { morph_targets: &[&still], ..mesh });
            let node = set.scene.add_mesh(None, &shape.unwrap(), &material).unwrap();
            set.scene.set_morph_weights(node, &[1.5]).unwrap();
            return (node, node);
        }
        let shape = Shape::new(context, &mesh).unwrap();
        let crowd = set.scene.add_crowd(None, &shape, &material, clip.as_ref()).unwrap();
        (crowd, set.add_instance(crowd, Vec3::ZERO))
    })
}

#[test]
fn a_fade_and_its_complement_split_what_each_opacity_keeps() {
    for kind in ["morphed", "instanced", "animated"] {
        let mut set = Set::new();
        let pair = pair(&mut set, kind);
        let mut shares_of = |opacity, complement, fade: Option<f32>| {
            for ((object, styled), is_second) in pair.into_iter().zip([false, true]) {
                set.scene
                    .set_style(styled, &Style { opacity, complement, ..Style::default() })
                    .unwrap();
                let crossfade = fade.map(|fade| Crossfade::new(fade).with_complement(is_second));
                set.scene.set_crossfade(object, crossfade).unwrap();
            }
            shares(&mut set)
        };
        assert_eq!(shares_of(0.5, false, Some(0.25)), [8, 24], "{kind}");
        assert_eq!(shares_of(0.75, true, Some(0.25)), [4, 12], "{kind}");
        assert_eq!(shares_of(1.0, false, Some(0.0)), [0, 64], "{kind}");
        assert_eq!(shares_of(1.0, false, Some(1.0)), [64, 0], "{kind}");
        assert_eq!(shares_of(0.5, false, None), [32, 0], "{kind}");
    }
}

#[test]
fn it_outlasts_a_change_of_shape_and_scales_a_blended_alpha() {
    let mut set = Set::new();
    let floor = set.add_quads(&tile(Vec3::ZERO, 1.0), &set.unlit(Vec3::X));
    set.scene.set_crossfade(floor, Crossfade::new(0.25)).unwrap();
    let larger = Shape::new(&stage().context, &quads(&tile(Vec3::ZERO, HALF))).unwrap();
    set.scene.set_shape(floor, &larger).unwrap();
    assert_eq!(shares(&mut set), [16, 0]);
    set.scene.set_material(floor, &set.tinted_glass(Vec3::X)).unwrap();
    set.draw(dark()).0.assert_flat(Vec3::X * 0.125);
}

#[test]
fn a_still_crowds_shadow_fades_with_it() {
    let mut set = Set::new();
    let [(crowd, _), _] = pair(&mut set, "instanced");
    set.change(crowd, |options| options.with_shadow(ShadowLayer::Still));
    let floor = set.add_sheet(-1.0, &set.white());
    set.change(floor, |options| options.with_layers(2));
    let mut frame = sunlit(Vec3::Y);
    frame.sun.shadows =
        SunShadows::Map { still: Sphere { center: Vec3::ZERO, radius: 3.0 }, moving: None };
    for fade in [1.0, 0.25] {
        set.scene.set_crossfade(crowd, Crossfade::new(fade)).unwrap();
        let lit = set.draw(Shot::from(frame.clone()).with_layers(2)).0.mean().x;
        assert!((lit - (1.0 - fade)).abs() < 0.03, "{lit} at {fade}");
    }
}
