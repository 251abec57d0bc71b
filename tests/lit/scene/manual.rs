//! The snippets of `docs/lit/scene.md`, and the first program of `docs/lit.md`.

use super::set::Set;
use crate::stage::{SIZE, stage};
use crate::support::assert_snippets_are_in;
use drift_lit::scene::*;
use drift_lit::*;
use drift_types::glam::{Vec2, Vec3};

#[test]
fn the_pages_snippets_run() -> Result<(), Error> {
    let (set, stage) = (Set::new(), stage());
    let (context, size, format) = (stage.context.clone(), [SIZE; 2], stage.format);
    let (material, output) = (set.white(), stage.target(format));

    let mut scene = Scene::new(&context);
    let cube = Shape::cube(&context)?;
    let table = scene.add_mesh(None, &cube, &material)?;
    scene.set_options(table, MeshOptions::default().with_shadow(ShadowLayer::Still))?;
    let cups = scene.add_crowd(table, &cube, &material, None)?;
    let cup = scene.add_instance(cups, cups)?;
    scene.set_transform(cup, Transform::at(Vec3::Y * 0.6).with_scale(Vec3::splat(0.2)))?;

    let mut renderer = Renderer::new(&context, size, format)?;
    let shot = Shot::new(Camera::look_at(Vec3::splat(2.0), Vec3::ZERO, 0.8, 1.0));
    renderer.warm(&mut scene, &shot)?.wait();
    let drawn = renderer.draw(&mut scene, &shot, &output)?;
    assert_eq!((drawn.draws, drawn.skipped), (2, 0));

    let cursor = Vec2::splat(32.0);
    let hits = scene.pick(Ray::through_pixel(&shot.frame.camera, cursor, size))?;
    assert_eq!(hits[0].node, table);

    let (mut encoder, mut rocks) =
        (stage.gpu.device.create_command_encoder(&Default::default()), StaticDraws::new(&context));
    let mut stages = renderer.begin(&mut encoder, &mut scene, &shot)?;
    let mut pass = stages.target().clear_pass(&mut encoder, wgpu::Color::BLACK);
    stages.draw_opaque(&mut pass)?;
    rocks.draw_opaque(&mut pass, stages.painter(), stages.view())?;
    stages.draw_sky(&mut pass)?;
    drop(pass);
    stages.draw_subsurface(&mut encoder)?;
    stages.draw_glass(&mut encoder)?;
    let mut pass = stages.target().pass(&mut encoder);
    stages.draw_blended(&mut pass)?;
    drop(pass);
    stages.draw_particles(&mut encoder, shot.particles)?;
    stages.resolve(&mut encoder, &output)?;
    context.queue().submit([encoder.finish()]);

    assert_snippets_are_in(
        include_str!("../../../docs/lit/scene.md"),
        &[include_str!("manual.rs")],
    );
    Ok(())
}

#[test]
fn the_first_program_is_an_example_of_forty_lines_at_most() {
    let (page, example) =
        (include_str!("../../../docs/lit.md"), include_str!("../../../examples/model.rs"));
    assert_snippets_are_in(page, &[example]);
    assert!(example.lines().count() <= 40);
}
