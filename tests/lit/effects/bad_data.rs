//! Each refusal names what is wrong.

use super::overlay::flash;
use crate::scene::set::*;
use crate::stage::*;
use drift_lit::scene::Renderer;
use drift_lit::*;
use drift_types::glam::{Vec2, Vec3};

#[test]
fn a_substance_with_bad_numbers_or_an_unsuitable_material_is_refused() {
    use Substance::{Eye as AsEye, Glass as AsGlass, Hair as AsHair, Skin};
    let of = |substance| MaterialOptions::default().with_substance(substance);
    let new = |material, options| Material::with_options(&stage().context, &material, &options);
    let (glass, hair, skin, eye) =
        (Glass::default(), Hair::default(), Subsurface::default(), Eye::default());
    let gone = stage().map(1, |_, _| Default::default());
    gone.destroy();
    for (substance, field) in [
        (AsGlass(glass.with_index(0.9)), "index"),
        (AsGlass(glass.with_thickness(-1.0)), "thickness"),
        (AsGlass(glass.with_frost(f32::NAN)), "frost"),
        (AsGlass(glass.with_transmission(1.5)), "transmission"),
        (AsHair(hair.with_strand(Vec2::ZERO)), "strand"),
        (AsHair(hair.with_flow_map(&gone)), "flow_map"),
        (Skin(skin.with_wrap(-0.1)), "wrap"),
        (Skin(skin.with_distances(Vec3::splat(3.7))), "distances"),
        (Skin(skin.with_scattering_map(&gone)), "scattering_map"),
        (AsEye(eye.with_axis(Vec3::ZERO)), "axis"),
        (AsEye(eye.with_iris_center(Vec2::NAN)), "iris_center"),
        (AsEye(eye.with_iris_radius(0.0)), "iris_radius"),
        (AsEye(eye.with_iris_depth(f32::INFINITY)), "iris_depth"),
    ] {
        assert_refuses(new(matt(), of(substance)), &[&format!("`options.substance.{field}`")]);
    }
    let brushed = Shading::Anisotropic { strength: 0.5, rotation: 0.0 };
    for (material, options, need) in [
        (matt(), of(AsGlass(glass)).with_alpha_mode(AlphaMode::Blend), "`Opaque`"),
        (matt(), of(AsHair(hair)).with_unlit(true), "`unlit`"),
        (
            MaterialDescriptor { layers: &[Layer::DEFAULT; 2], ..matt() },
            of(Skin(skin)),
            "one layer",
        ),
        (MaterialDescriptor { shading: brushed, ..matt() }, of(AsHair(hair)), "`Standard`"),
        (MaterialDescriptor { mapping: Mapping::Planar, ..matt() }, of(AsEye(eye)), "`Mesh`"),
    ] {
        assert_refuses(new(material, options), &["`options.substance` needs", need]);
    }
}

#[test]
fn an_overlay_or_a_crossfade_with_bad_numbers_is_refused() {
    let (style, overlay) = (OverlayStyle::default(), flash(&stage().context, Vec3::ONE));
    for (style, field) in [
        (style.with_color(Vec3::NEG_X), "`style.color`"),
        (style.with_opacity(2.0), "`style.opacity`"),
        (style.with_rim(-1.0), "`style.rim`"),
        (style.with_rim_power(0.0), "`style.rim_power`"),
        (style.with_repeat(0.0), "`style.repeat`"),
        (style.with_offset(Vec2::NAN), "`style.offset`"),
    ] {
        assert_refuses(Overlay::new(&stage().context, &style, None), &[field]);
        assert_refuses(overlay.set_style(&style), &[field]);
    }
    assert_refuses(
        stage().floor(matt()).set_crossfade(Crossfade::new(f32::NAN)),
        &["`crossfade.fade`"],
    );
    let mut set = Set::new();
    let group = set.scene.add_group(None).unwrap();
    assert_refuses(set.scene.set_overlay(group, Some(&overlay)), &["`node` is not a mesh"]);
    assert_refuses(set.scene.set_crossfade(group, None), &["`node` is not a mesh"]);
}

#[test]
fn a_draw_of_the_wrong_material_is_refused() {
    let (stage, formats) = (stage(), TargetFormats::HDR);
    let mut target = HdrTarget::new(&stage.context, [1, 1], formats, stage.format).unwrap();
    let (painter, view, plain) =
        (Painter::new(&stage.context, formats), stage.view(), stage.floor(matt()));
    let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
    assert!(view.glass_shadow_pass(&mut encoder, ShadowLayer::Still).is_none());
    let backdrop = target.copy_backdrop(&mut encoder, &view).unwrap();
    let mut pass = target.pass(&mut encoder);
    assert_refuses(painter.draw_glass(&mut pass, &backdrop, &plain), &["is not glass"]);
    assert_refuses(painter.draw_glass_shadow(&mut pass, &plain), &["is not glass"]);
    assert_refuses(painter.draw_subsurface(&mut pass, &view, &plain), &["is not opaque skin"]);
    drop(pass);
    stage.gpu.queue.submit([encoder.finish()]);
}

#[test]
fn a_target_of_bytes_refuses_a_backdrop_and_a_blur_and_a_scene_does_without() {
    let (mut set, stage) = (Set::new(), stage());
    let bytes = TargetFormats::new(wgpu::TextureFormat::Rgba8Unorm);
    let mut target = HdrTarget::new(&stage.context, [SIZE; 2], bytes, stage.format).unwrap();
    let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
    let parts = ["`formats.color` is Rgba8Unorm", "Rgba16Float"];
    assert_refuses(target.copy_backdrop(&mut encoder, &stage.view()), &parts);
    assert_refuses(target.draw_subsurface(&mut encoder, &stage.view(), |_| Ok(())), &parts);

    set.renderer =
        Renderer::with_formats(&stage.context, [SIZE; 2], stage.format, bytes, 16).unwrap();
    set.add_sheet(0.0, &set.made_of(Substance::Skin(Subsurface::default()), matt()));
    set.add_sheet(1.0, &set.made_of(Substance::Glass(Glass::default()), matt()));
    set.draw(overcast()).0.assert_floor(1.0 / 255.0, |_| Vec3::splat(0.96));
}
