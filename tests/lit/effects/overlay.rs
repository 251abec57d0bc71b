//! A second draw over an object.

use crate::scene::set::*;
use crate::stage::*;
use drift_lit::scene::Transform;
use drift_lit::*;
use drift_types::glam::{Affine3A, Quat, Vec3, Vec4, vec2, vec3, vec4};

pub fn flash(context: &Context, color: Vec3) -> Overlay {
    Overlay::new(context, &OverlayStyle::default().with_color(color), None).unwrap()
}

#[test]
fn a_full_rim_at_half_facing_has_a_quarter_of_its_colour() {
    let mut set = Set::new();
    let (sheet, overlay) =
        (set.add_sheet(0.0, &set.unlit(Vec3::Z)), flash(&stage().context, Vec3::X));
    set.scene.set_overlay(sheet, Some(&overlay)).unwrap();
    let aslant = || Frame { camera: camera_from(vec3(0.75f32.sqrt(), 0.5, 0.0)), ..dark() };
    assert_near(set.seen(aslant(), 0.0, 0.0), Vec3::X);
    let red = OverlayStyle::default().with_color(Vec3::X);
    let thin = red.with_rim(0.5).with_rim_power(3.0).with_opacity(0.8);
    for (style, alpha) in [(red.with_rim(1.0), 0.25), (thin, 0.8 * 0.5625)] {
        overlay.set_style(&style).unwrap();
        assert_near(set.seen(aslant(), 0.0, 0.0), vec3(alpha, 0.0, 1.0 - alpha));
    }
    set.scene.set_overlay(sheet, None).unwrap();
    assert_near(set.seen(aslant(), 0.0, 0.0), Vec3::Z);
}

#[test]
fn its_map_gives_colour_and_alpha_where_its_style_places_it() {
    let mut set = Set::new();
    let floor = set.add_quads(&tile(Vec3::ZERO, HALF), &set.unlit(Vec3::ZERO));
    let map = stage().map(1, |_, uv| vec4(1.0, uv.y, 0.0, uv.x));
    let style = OverlayStyle::default().with_repeat(0.5).with_offset(vec2(0.25, 0.1));
    let overlay = Overlay::new(&stage().context, &style, Some(&map)).unwrap();
    set.scene.set_overlay(floor, Some(&overlay)).unwrap();
    set.draw(dark()).0.assert_floor(0.006, |point| {
        let uv = floor_uv(point) * 0.5 + style.offset;
        vec3(1.0, uv.y, 0.0) * uv.x
    });
}

#[test]
fn it_covers_just_the_pixels_of_its_object_however_that_is_placed_or_cut() {
    let (mut set, context) = (Set::new(), &stage().context);
    let holes = stage().map(1, |_, uv| Vec4::ONE.with_w(uv.x));
    let cut = MaterialDescriptor { albedo_map: Some(&holes), cutoff: Some(0.4), ..matt() };
    let skin = set.made_of(Substance::Skin(Subsurface::default()), matt());
    let bent = set.scene.add_mesh(None, &bendy(context), &stage().material(cut)).unwrap();
    let joints = [0.3, -0.4].map(|angle| {
        let joint = set.scene.add_group(None).unwrap();
        let turned = Transform::at(Vec3::X).with_rotation(Quat::from_rotation_z(angle));
        set.scene.set_transform(joint, turned).map(|()| (joint, Affine3A::IDENTITY)).unwrap()
    });
    set.scene.set_skin(bent, &joints).unwrap();
    set.scene.set_morph_weights(bent, &[0.3]).unwrap();
    let crowd = set.scene.add_crowd(None, &set.cube, &set.white(), None).unwrap();
    set.change(crowd, |options| options.with_instance_culling(true));
    let faded = set.add_instance(crowd, vec3(-1.0, 0.0, 1.0));
    set.scene.set_style(faded, &Style { opacity: 0.5, ..Style::default() }).unwrap();
    let nodes = [bent, crowd, set.add_cube(vec3(-1.0, 0.0, -1.0), &skin)];
    set.add_sheet(-1.0, &set.unlit(Vec3::ZERO));

    let camera = Camera::look_at(vec3(0.3, 5.0, 1.0), Vec3::ZERO, 0.8, 1.0);
    let bare = set.draw(Frame { camera, ..overcast() }).0;
    assert!(bare.count(|pixel| pixel.x > 0.5) > 500);
    let red = flash(context, Vec3::X);
    nodes.into_iter().for_each(|node| set.scene.set_overlay(node, Some(&red)).unwrap());
    for (bare, overlaid) in
        bare.pixels.iter().zip(set.draw(Frame { camera, ..overcast() }).0.pixels)
    {
        assert_near(overlaid.truncate(), if bare.x > 0.5 { Vec3::X } else { Vec3::ZERO });
    }
}

#[test]
fn it_changes_no_shadow() {
    let mut set = Set::new();
    set.add_sheet(0.0, &set.white());
    let cube = set.add_cube(Vec3::Y, &set.white());
    set.change(cube, |options| options.with_shadow(ShadowLayer::Moving));
    let mut frame = sunlit(vec3(1.0, 1.0, 0.0));
    frame.sun.shadows =
        SunShadows::Map { still: Sphere { center: Vec3::ZERO, radius: 4.0 }, moving: None };
    let (bare, before) = set.draw(frame.clone());
    assert_near(bare.near(-1.0, 0.0), Vec3::ZERO);
    set.scene.set_overlay(cube, Some(&flash(&stage().context, Vec3::X))).unwrap();
    let (overlaid, after) = set.draw(frame);
    assert_eq!(overlaid.differences(&bare, CLOSE), 16 * 16, "the cube's own pixels");
    assert_eq!((after.draws, after.shadow_draws), (before.draws + 1, before.shadow_draws));
}
