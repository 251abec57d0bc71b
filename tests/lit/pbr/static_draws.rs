//! Lists of objects that are replayed as bundles.

use super::studio::*;
use crate::stage::*;
use crate::support::gpu;
use drift_lit::*;
use drift_runtime::Policy;
use drift_types::glam::{Affine3A, Vec3, vec3};

fn replay(stage: &Stage, shot: &Shot<'_>, view: &mut View, list: &mut StaticDraws) -> Picture {
    shot.with(stage, view, &[], |pass, painter, view| {
        list.draw_opaque(pass, painter, view).unwrap();
        painter.draw_sky(pass).unwrap();
        list.draw_blended(pass, painter, view).unwrap();
    })
}

#[test]
fn a_thousand_objects_give_the_pixels_of_each_and_record_only_when_they_must() {
    // A compiler of its own, so that no other test's pipeline lands in it.
    let stage = &Stage::new(gpu());
    let (context, mesh) = (&stage.context, stage.mesh(&tile(Vec3::ZERO, 0.1)));
    let blend = MaterialOptions::default().with_alpha_mode(AlphaMode::Blend).with_alpha(0.5);
    let (white, glass) =
        (stage.material(matt()), Material::with_options(context, &matt(), &blend).unwrap());
    let (mut list, mut rng) = (StaticDraws::new(context), fastrand::Rng::with_seed(1));
    let mut random = || vec3(rng.f32(), rng.f32(), rng.f32());
    let draws = Vec::from_iter((0..999).map(|at| {
        let mut object =
            Object::new(context, &mesh, if at % 9 == 8 { &glass } else { &white }).unwrap();
        object.set_transform(Affine3A::from_translation(random() * 4.0 - 2.0)).unwrap();
        object.set_style(&Style { tint: random(), ..Style::default() }).unwrap();
        list.insert(object).unwrap()
    }));
    let crowd = list.insert(Object::instanced(context, &mesh, &white).unwrap()).unwrap();
    let above = |x| Affine3A::from_translation(vec3(x, 3.0, 0.0));
    let add = |list: &mut StaticDraws, x| {
        list.get_mut(crowd)
            .unwrap()
            .instances()
            .unwrap()
            .insert(above(x), &Style::default())
            .unwrap()
    };
    let instance = add(&mut list, 0.0);

    let (plain, view) = (shot(overcast()), &mut stage.view());
    // Drawing each comes first, so that all pipelines have landed by the replay.
    let recordings = |shot: &Shot<'_>, view: &mut View, list: &mut StaticDraws| {
        let (each, before) =
            (shot.on(stage, view, &Vec::from_iter(list.objects())), list.recordings());
        assert_eq!(replay(stage, shot, view, list).differences(&each, 0.0), 0);
        assert!(each.count(|pixel| pixel.x < 0.9) > 2000);
        list.recordings() - before
    };
    assert_eq!(recordings(&plain, view, &mut list), 2);
    let mut other = stage.view();
    assert_eq!(recordings(&plain, &mut other, &mut list), 2);
    let target = HdrTarget::new(context, [1, 1], TargetFormats::HDR, stage.format).unwrap();
    let painter = Painter::new(context, TargetFormats::HDR);
    for _ in 0..100 {
        let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
        for view in [&mut *view, &mut other] {
            view.update(&mut encoder, &overcast()).unwrap();
            let mut pass = target.clear_pass(&mut encoder, wgpu::Color::BLACK);
            list.draw_opaque(&mut pass, &painter, view).unwrap();
        }
    }
    assert_eq!(list.recordings(), 4);

    list.get_mut(draws[0]).unwrap().set_transform(above(1.0)).unwrap();
    list.get_mut(crowd).unwrap().instances().unwrap().set_pose(instance, above(-1.0)).unwrap();
    assert_eq!(recordings(&plain, view, &mut list), 0);
    list.get_mut(draws[0]).unwrap().set_material(&glass).unwrap();
    assert_eq!(recordings(&plain, view, &mut list), 2);
    add(&mut list, 0.5);
    assert_eq!(recordings(&plain, view, &mut list), 2);
    assert!(list.remove(draws[0]).is_some() && list.remove(draws[0]).is_none());
    assert_eq!(recordings(&plain, view, &mut list), 2);

    let [red, green] =
        [Vec3::X, Vec3::Y].map(|light| Environment::from_radiance(context, 16, |_| light).unwrap());
    for environment in [&red, &green] {
        let shot = plain.clone().lit_by(Lighting::default().with_environment(environment));
        assert_eq!(recordings(&shot, view, &mut list), 2);
    }
}

#[test]
fn a_list_records_again_when_its_pipeline_lands() {
    let stage = &Stage::new(gpu());
    let (compiler, view, shot) = (stage.context.compiler(), &mut stage.view(), shot(overcast()));
    let mut list = StaticDraws::new(&stage.context);
    list.insert(stage.floor(matt())).unwrap();
    compiler.begin_frame();
    compiler.set_policy(Policy::Skip);
    let mut draw = || {
        let opaque = |pass: &mut wgpu::RenderPass<'_>, painter: &Painter, view: &View| {
            list.draw_opaque(pass, painter, view).unwrap();
        };
        shot.with(stage, view, &[], opaque)
    };
    draw().assert_flat(Vec3::ZERO);
    compiler.ready().wait();
    draw().assert_flat(Vec3::ONE);
}
