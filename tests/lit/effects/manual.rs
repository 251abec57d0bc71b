//! The snippets of the pages on glass, overlays and characters.

use crate::scene::set::Set;
use crate::stage::{SIZE, stage};
use crate::support::assert_snippets_are_in;
use drift_lit::scene::*;
use drift_lit::*;
use drift_types::glam::Vec3;

#[test]
fn the_pages_snippets_run() -> Result<(), Error> {
    let (context, white) = (stage().context.clone(), Set::new().white());
    let (mut scene, cube) = (Scene::new(&context), Shape::cube(&context)?);

    let frosted = Substance::Glass(Glass::default().with_thickness(0.2).with_frost(0.3));
    let options = MaterialOptions::default().with_substance(frosted).with_one_sided(true);
    let glass = Material::with_options(&context, &MaterialDescriptor::default(), &options)?;
    let block = scene.add_mesh(None, &cube, &glass)?;
    scene.set_options(block, MeshOptions::default().with_shadow(ShadowLayer::Still))?;

    let options = MaterialOptions::default().with_substance(Substance::Skin(Subsurface::default()));
    let face = Material::with_options(&context, &MaterialDescriptor::default(), &options)?;

    let knight = scene.add_mesh(None, &cube, &face)?;
    let rim = OverlayStyle::default().with_color(Vec3::new(0.4, 3.0, 6.0)).with_rim(1.0);
    let overlay = Overlay::new(&context, &rim, None)?;
    scene.set_overlay(knight, Some(&overlay))?;
    overlay.set_style(&rim.with_opacity(0.5))?;

    let coarse = scene.add_mesh(None, &cube, &white)?;
    let fine = scene.add_mesh(None, &cube, &white)?;
    let fade = Crossfade::new(0.25);
    scene.set_crossfade(coarse, fade)?;
    scene.set_crossfade(fine, fade.with_complement(true))?;

    let mut renderer = Renderer::new(&context, [SIZE; 2], stage().format)?;
    let shot = Shot::new(Camera::look_at(Vec3::splat(2.0), Vec3::ZERO, 0.8, 1.0));
    renderer.warm(&mut scene, &shot)?.wait();
    let drawn = renderer.draw(&mut scene, &shot, &stage().target(stage().format))?;
    assert_eq!((drawn.draws, drawn.skipped), (5, 0));

    for page in [
        include_str!("../../../docs/lit/glass.md"),
        include_str!("../../../docs/lit/overlays.md"),
        include_str!("../../../docs/lit/characters.md"),
    ] {
        assert_snippets_are_in(page, &[include_str!("manual.rs")]);
    }
    Ok(())
}
