//! The neutral curve, bloom and captures.

use super::studio::*;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Vec3, vec3};

fn glowing(light: Vec3) -> Object {
    stage().sheet(0.0, light, unlit())
}

fn blooming(bloom: Bloom) -> Shot<'static> {
    Shot { bloom: Some(bloom), ..shot(dark()) }
}

/// Drawn with the frame's own curve, which the resolve then leaves alone.
fn unresolved(frame: &Frame<'_>, objects: &[&Object]) -> Picture {
    let (stage, mut view) = (stage(), stage().view());
    let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
    view.update_with(&mut encoder, frame, &Lighting::default()).unwrap();
    let mut target =
        HdrTarget::new(&stage.context, [SIZE; 2], TargetFormats::HDR, stage.format).unwrap();
    let painter = Painter::new(&stage.context, target.formats());
    let mut pass = target.clear_pass(&mut encoder, wgpu::Color::BLACK);
    view.bind_pbr(&mut pass);
    objects.iter().for_each(|object| assert!(painter.draw(&mut pass, &view, object).unwrap()));
    assert!(painter.draw_sky(&mut pass).unwrap());
    drop(pass);
    let output = stage.target(stage.format);
    target.resolve(&mut encoder, &output, &Resolve::of(&frame.linear())).unwrap();
    Picture { pixels: stage.read(encoder, output.texture()), camera: frame.camera }
}

#[test]
fn the_neutral_curve_has_its_known_values_in_pbr_in_its_sky_and_in_the_resolve() {
    let frame = Frame { tone_map: ToneMap::Neutral, ..dark() };
    for (light, expected) in [
        (Vec3::splat(0.5), Vec3::splat(0.46)),
        (Vec3::ONE, Vec3::splat(0.8691)),
        (vec3(0.6, 0.3, 0.1), vec3(0.56, 0.26, 0.06)),
        (vec3(0.04, 0.3, 0.5), vec3(0.01, 0.27, 0.47)),
        (vec3(4.0, 0.0, 0.0), vec3(0.98345, 0.30637, 0.30637)),
    ] {
        let floor = stage().floor(MaterialDescriptor { emissive: light, ..matt() });
        shot(frame.clone()).of(&[&floor]).assert_flat(expected);
        unresolved(&frame, &[&floor]).assert_flat(expected);
        unresolved(&Frame { sky: Sky::flat(light), ..frame.clone() }, &[]).assert_flat(expected);
    }
}

#[test]
fn the_update_for_lit_refuses_the_neutral_curve() {
    let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
    let frame = Frame { tone_map: ToneMap::Neutral, ..dark() };
    let error = stage().view().update(&mut encoder, &frame).unwrap_err().to_string();
    assert!(error.contains("`frame.tone_map` is `Neutral`"), "{error}");
    assert!(error.contains("Use `View::update_with` and a `Painter`"), "{error}");
    stage().view().update(&mut encoder, &frame.linear()).unwrap();
}

#[test]
fn a_flat_three_blooms_to_its_known_values_with_or_without_msaa() {
    let (three, bloom) = (glowing(Vec3::splat(3.0)), Bloom::default());
    blooming(bloom).of(&[&three]).assert_flat(Vec3::splat(3.2));
    blooming(bloom.with_ramp(4.0)).of(&[&three]).assert_flat(Vec3::splat(3.15));
    blooming(bloom.with_threshold(3.0)).of(&[&three]).assert_flat(Vec3::splat(3.0));
    let mut exposed = Shot { formats: TargetFormats::HDR.with_samples(4), ..blooming(bloom) };
    exposed.frame.exposure = 0.25;
    exposed.of(&[&three]).assert_flat(Vec3::splat(0.8));

    // The share is that of the brightest channel, and each level is a sixth of the mean.
    let tints = [Vec3::X, Vec3::X, Vec3::X, Vec3::Y, Vec3::Z, Vec3::Y];
    let light = vec3(4.0, 2.0, 0.5);
    blooming(bloom.with_tints(tints).with_intensity(1.0))
        .of(&[&glowing(light)])
        .assert_flat(light + 0.75 * light * vec3(3.0, 2.0, 1.0) / 6.0);
}

#[test]
fn bloom_spreads_about_a_bright_patch_and_one_spark_counts_for_little() {
    let patch = |center, half, light| {
        let material =
            MaterialDescriptor { layers: &layer(Vec3::splat(light), 1.0, 0.0), ..matt() };
        stage().pbr_object(&tile(center, half), material, unlit())
    };
    let shot = blooming(Bloom::default().with_intensity(1.0));
    let seen = shot.of(&[&patch(vec3(1.0, 0.0, 1.0), 0.25, 8.0)]);
    let glow = [0.6, 0.3, -0.5, -1.8].map(|x| seen.near(x, 1.03).x);
    assert!(glow.is_sorted_by(|a, b| a > b) && glow[3] > 0.0, "{glow:?}");
    assert!((seen.near(0.59, 1.03).x - seen.near(1.03, 0.59).x).abs() < CLOSE);

    let middle = vec3(HALF, 0.0, HALF) / SIZE as f32;
    let spark = |light| shot.of(&[&patch(middle, 0.02, light)]).near(0.3, 0.0).x;
    let (faint, bright, infinite) = (spark(2.0), spark(6e4), spark(1e30));
    assert!(faint > 0.0 && bright < 1000.0 * faint && infinite < 2.0 * bright, "{faint} {bright}");
}

fn capture_of(capture: &mut Capture, frame: &Frame<'_>, objects: &[&Object]) {
    let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
    capture.update(&mut encoder, frame, &Lighting::default()).unwrap();
    let draw = |pass: &mut wgpu::RenderPass<'_>, painter: &Painter, view: &View| {
        objects.iter().try_for_each(|object| painter.draw(pass, view, object).map(drop))
    };
    capture.draw(&mut encoder, draw).unwrap();
    stage().gpu.queue.submit([encoder.finish()]);
}

fn screen(capture: &Capture) -> Object {
    stage().floor(MaterialDescriptor {
        emissive: Vec3::ONE,
        emissive_map: Some(capture.map()),
        ..matt()
    })
}

#[test]
fn a_surface_looks_the_same_on_a_screen_as_directly() {
    let (filmic, lamp) = (Frame { tone_map: ToneMap::Filmic, ..dark() }, glowing(Vec3::splat(2.0)));
    let mut capture = Capture::new(&stage().context, [1, 1], 16).unwrap();
    assert_eq!(capture.map().mip_level_count(), 1);
    capture_of(&mut capture, &Frame { exposure: 5.0, ..filmic.clone() }, &[&lamp]);
    for object in [&lamp, &screen(&capture)] {
        shot(filmic.clone()).of(&[object]).assert_floor(2e-4, |_| Vec3::splat(0.9149));
    }
}

#[test]
fn a_capture_has_its_own_aspect_and_depth_and_no_sky() {
    let mut capture = Capture::new(&stage().context, [128, 64], 16).unwrap();
    let square = stage().pbr_object(&tile(vec3(1.0, 1.0, -1.0), 1.0), matt(), unlit());
    let below = stage().sheet(0.0, Vec3::X, unlit());
    let mut frame = overcast();
    let flip = drift_types::glam::camera::rh::proj::directx::orthographic;
    frame.camera.clip_from_view = flip(-HALF, HALF, -HALF, HALF, 20.0, 0.0);
    capture_of(&mut capture, &frame, &[&square, &below]);
    // It sees 8 m across, which the screen squeezes into 4.
    let seen = shot(dark()).of(&[&screen(&capture)]);
    let seen = [(0.5, -1.0), (0.5, 1.0), (-0.5, -1.0), (1.5, -1.0)].map(|(x, z)| seen.near(x, z));
    assert_eq!(seen, [Vec3::ONE, Vec3::X, Vec3::X, Vec3::ZERO]);
}

#[test]
fn a_screen_within_its_own_capture_shows_the_previous_one() {
    let mut capture = Capture::new(&stage().context, [8, 8], 16).unwrap();
    let (screen, dim) = (screen(&capture), Frame { sky: Sky::flat(Vec3::splat(0.25)), ..dark() });
    for count in [1.0, 2.0, 3.0] {
        capture_of(&mut capture, &dim, &[&screen]);
        shot(dark()).of(&[&screen]).assert_flat(Vec3::splat(0.25 * count));
    }
}
