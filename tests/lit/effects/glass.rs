//! What comes through glass, to the eye and from the sun.

use crate::pbr::studio::{layer, shot};
use crate::scene::set::*;
use crate::stage::*;
use drift_lit::scene::{Node, Shot};
use drift_lit::*;
use drift_types::glam::{Vec3, Vec4, vec3};

pub fn glass_of(set: &Set, tint: Vec3, glass: Glass) -> Material {
    let layers = &layer(tint, 0.1, 0.0);
    set.made_of(Substance::Glass(glass), MaterialDescriptor { layers, ..Default::default() })
}

/// An unlit floor whose grey is a function of u.
fn add_floor(set: &mut Set, grey: impl Fn(f32) -> f32) {
    let map = set.stage.map(1, |_, uv| Vec4::splat(grey(uv.x)));
    let floor = MaterialDescriptor { emissive_map: Some(&map), emissive: Vec3::ONE, ..matt() };
    set.add_quads(&tile(Vec3::ZERO, HALF), &set.stage.material(floor));
}

#[test]
fn head_on_it_passes_its_tint_times_its_transmission_less_what_it_reflects() {
    let mut set = Set::new();
    add_floor(&mut set, |_| 1.0);
    let pane = set.add_sheet(1.0, &glass_of(&set, Vec3::ONE, Glass::default()));
    set.draw(dark()).0.assert_flat(Vec3::splat(0.96));

    let (tint, glass) = (vec3(1.0, 0.5, 0.2), Glass::default().with_index(2.0));
    set.scene.set_material(pane, &glass_of(&set, tint, glass.with_transmission(0.5))).unwrap();
    set.draw(dark()).0.assert_flat(tint * 0.5 * (8.0 / 9.0));
}

#[test]
fn it_has_the_usual_highlights_and_what_it_does_not_pass_is_diffuse() {
    let (frame, layers) = (sunlit(vec3(0.1, 1.0, 0.0)), &layer(Vec3::splat(0.25), 0.1, 0.0));
    let plain = stage().floor(MaterialDescriptor { layers, ..Default::default() });
    let expected = stage().draw(&frame, &plain);
    assert!(expected.mean().x > 0.26);
    let mut set = Set::new();
    set.add_sheet(-1.0, &set.unlit(Vec3::ZERO));
    set.add_sheet(0.0, &glass_of(&set, Vec3::ONE, Glass::default().with_transmission(0.75)));
    assert_eq!(set.draw(frame).0.differences(&expected, CLOSE), 0);
}

#[test]
fn the_ray_bends_by_the_index_over_the_thickness() {
    let mut set = Set::new();
    add_floor(&mut set, |u| u);
    // At 45 degrees the bent ray reaches the floor 0.4655 m short of the straight one.
    let bent = (0.5f32.sqrt() / 1.5).asin();
    let thick = Glass::default().with_thickness(1.0 / bent.cos());
    set.add_sheet(1.0, &glass_of(&set, Vec3::ONE, thick));
    let frame = Frame { camera: camera_from(vec3(1.0, 1.0, 0.0)), ..dark() };
    set.draw(frame).0.assert_on_plane(Vec3::Y, 0.006, |point| {
        let exit = point + Vec3::X * (1.0 - bent.tan());
        (exit.abs().max_element() < 1.8).then(|| Vec3::splat(0.95793 * floor_uv(exit).x))
    });
}

#[test]
fn frost_blurs_an_edge_and_keeps_the_light() {
    let mut set = Set::new();
    add_floor(&mut set, |u| f32::from(u > 0.5));
    let pane = set.add_sheet(1.0, &set.white());
    let beside_the_edge = [0.0, 0.5, 1.0].map(|frost| {
        let frosted = glass_of(&set, Vec3::ONE, Glass::default().with_frost(frost));
        set.scene.set_material(pane, &frosted).unwrap();
        let picture = set.draw(dark()).0;
        assert!((picture.mean().x - 0.48).abs() < 0.01, "{}", picture.mean());
        picture.near(-0.22, 0.0).x
    });
    let [clear, half, whole] = beside_the_edge;
    assert!(clear < CLOSE && half > 0.03 && whole > half + 0.1, "{beside_the_edge:?}");
}

#[test]
fn the_haze_is_counted_once() {
    let mut set = Set::new();
    add_floor(&mut set, |u| u);
    let hazy = Frame { sky: Sky { haze: 0.08, ..Sky::flat(Vec3::Z) }, ..dark() };
    let bare = set.draw(hazy.clone()).0;
    set.add_sheet(1.0, &glass_of(&set, Vec3::ONE, Glass::default().with_index(1.0)));
    assert_eq!(set.draw(hazy).0.differences(&bare, CLOSE), 0);
}

#[test]
fn with_no_backdrop_it_is_blended() {
    let options = MaterialOptions::default();
    // Its `alpha_mode` is `Opaque`, so its alpha does nothing here either.
    let glass = options.with_substance(Substance::Glass(Glass::default())).with_alpha(0.2);
    let pane = stage().pbr_object(&tile(Vec3::Y, HALF), MaterialDescriptor::default(), glass);
    let floor = stage().sheet(0.0, Vec3::ONE, options);
    shot(dark()).of(&[&pane, &floor]).assert_flat(Vec3::splat(0.96));
}

#[test]
fn its_overlay_has_just_the_pixels_that_its_fade_keeps() {
    let mut set = Set::new();
    let pane = set.add_sheet(1.0, &glass_of(&set, Vec3::ONE, Glass::default()));
    set.scene.set_crossfade(pane, Crossfade::new(0.25)).unwrap();
    set.scene.set_overlay(pane, Some(&super::overlay::flash(&stage().context, Vec3::X))).unwrap();
    let picture = set.draw(dark()).0;
    assert_eq!([0.01, 0.99].map(|least| picture.count(|pixel| pixel.x > least)), [16 * 64; 2]);
}

#[test]
fn a_crowd_of_it_culls_its_instances() {
    let mut set = Set::new();
    let glass = glass_of(&set, Vec3::ONE, Glass::default());
    let crowd = set.scene.add_crowd(None, &set.cube, &glass, None).unwrap();
    set.change(crowd, |options| options.with_instance_culling(true));
    _ = [100.0, 0.0].map(|x| set.add_instance(crowd, Vec3::X * x));
    let (picture, drawn) = set.draw(overcast());
    assert_near(picture.near(0.0, 0.0), Vec3::splat(0.96));
    assert_eq!(drawn.instances, 1);
}

fn cast(set: &mut Set, node: Node, layer: ShadowLayer) {
    set.change(node, |options| options.with_shadow(layer));
}

/// Its mask is 2, so it sees the floor and not the panes that shade it.
fn at_noon() -> Shot<'static> {
    let mut frame = sunlit(Vec3::Y);
    let sphere = |radius| Sphere { center: Vec3::ZERO, radius };
    frame.sun.shadows = SunShadows::Map { still: sphere(9.0), moving: Some(sphere(5.0)) };
    Shot::from(frame).with_layers(2)
}

#[test]
fn two_panes_leave_the_product_of_their_tints_beyond_the_nearest() {
    use ShadowLayer::{Moving, Still};
    for layers in [[Still, Still], [Moving, Moving], [Still, Moving]] {
        let mut set = Set::new();
        let half = glass_of(&set, vec3(0.5, 0.5, 1.0), Glass::default());
        let panes = [1.0, 2.0].map(|height| set.add_quads(&tile(Vec3::Y * height, 1.0), &half));
        panes.into_iter().zip(layers).for_each(|(pane, layer)| cast(&mut set, pane, layer));
        let receiver = set.add_quads(&tile(Vec3::ZERO, HALF), &set.white());
        set.change(receiver, |options| options.with_layers(2));
        assert_near(set.seen(at_noon(), 0.0, 0.0), vec3(0.25, 0.25, 1.0));
        assert_near(set.seen(at_noon(), 1.5, 0.0), Vec3::ONE);

        set.scene.set_transform(receiver, Vec3::Y * 2.05).unwrap();
        assert_near(set.seen(at_noon(), 0.0, 0.0), Vec3::ONE);
        set.scene.set_transform(receiver, Vec3::ZERO).unwrap();
        for (pane, left) in panes.into_iter().zip([0.5, 1.0]) {
            set.scene.remove(pane).unwrap();
            assert_near(set.seen(at_noon(), 0.0, 0.0), vec3(left, left, 1.0));
        }
    }
}

#[test]
fn a_one_sided_solid_tints_once_and_leaves_no_shadow_from_when_it_was_opaque() {
    let mut set = Set::new();
    let floor = set.add_sheet(0.0, &set.white());
    set.change(floor, |options| options.with_layers(2));
    let cube = set.add_cube(Vec3::Y, &set.white());
    cast(&mut set, cube, ShadowLayer::Still);
    assert_near(set.seen(at_noon(), 0.0, 0.0), Vec3::ZERO);
    let glass = MaterialOptions::default().with_substance(Substance::Glass(Glass::default()));
    set.scene
        .set_material(cube, &set.material(Vec3::splat(0.5), glass.with_one_sided(true)))
        .unwrap();
    assert_near(set.seen(at_noon(), 0.0, 0.0), Vec3::splat(0.5));
}
