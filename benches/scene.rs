//! The scene's figures: `cargo bench --bench scene`. `docs/performance.md` has the method.

#[path = "../tests/support/mod.rs"]
mod support;

use drift_lit::scene::{Node, Ray, Scene, Shape};
use drift_lit::{
    Context, Frame, HdrTarget, Material, Object, Painter, StaticDraws, TargetFormats, View,
};
use drift_runtime::{Compiler, Policy};
use drift_types::glam::{Affine3A, Vec3};
use serde_json::json;
use std::hint::black_box;
use std::time::Instant;
use support::gpu;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A tenth are meshes, and the rest are instances in ten crowds.
const NODES: usize = 100_000;
const FEW: usize = 100;
const OBJECTS: usize = 10_000;
/// The metres to a side of the cube that the nodes are scattered in.
const WORLD: f32 = 200.0;
const RUNS: usize = 15;

fn main() -> Result<()> {
    let compiler = Compiler::new(&gpu().adapter, &gpu().device);
    compiler.set_policy(Policy::Wait);
    let context = Context::new(&compiler, &gpu().queue)?;
    let (cube, material) = (Shape::cube(&context)?, Material::new(&context, &Default::default())?);

    let mut scene = Scene::new(&context);
    let crowds = (0..10).map(|_| scene.add_crowd(None, &cube, &material, None));
    let crowds = crowds.collect::<std::result::Result<Vec<_>, _>>()?;
    let mut nodes = Vec::new();
    for at in 0..NODES {
        let crowd = crowds[at / 10 % crowds.len()];
        nodes.push(match at % 10 {
            0 => scene.add_mesh(None, &cube, &material)?,
            _ => scene.add_instance(crowd, crowd)?,
        });
    }
    fastrand::seed(1);
    let all = median(|| update_after_moving(&mut scene, &nodes))?;
    let few = median(|| {
        update_after_moving(&mut scene, &fastrand::choose_multiple(nodes.iter().copied(), FEW))
    })?;
    let [first_pick, pick, every_node] = picks(&mut scene, &nodes)?;
    drop(scene);
    let [list, each, list_finished, each_finished] = encodings(&context, &cube, &material)?;

    let round = |figure: f64| (figure * 1e5).round() / 1e5;
    let figures = json!({
        "adapter": gpu().adapter.get_info().name,
        "move_few_vs_all": round(few / all),
        "pick_vs_every_node": round(pick / every_node),
        "static_vs_each": round(list_finished / each_finished),
        "static_vs_each_before_finish": round(list / each),
        "ms": {
            "move_few": round(few), "move_all": round(all),
            "pick": round(pick), "every_node": round(every_node), "first_pick": round(first_pick),
            "static": round(list_finished), "each": round(each_finished),
        },
    });
    println!("{figures}");
    Ok(())
}

fn milliseconds(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut figures = (0..RUNS).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    figures.sort_by(f64::total_cmp);
    Ok(figures[RUNS / 2])
}

fn anywhere() -> Vec3 {
    (Vec3::from([(); 3].map(|()| fastrand::f32())) - 0.5) * WORLD
}

fn update_after_moving(scene: &mut Scene, nodes: &[Node]) -> Result<f64> {
    nodes.iter().try_for_each(|&node| scene.set_transform(node, anywhere()))?;
    let start = Instant::now();
    let worked_out = scene.update()?;
    let time = milliseconds(start);
    assert!(worked_out >= nodes.len());
    gpu().queue.submit([]);
    gpu().device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(time)
}

/// The first ray, which builds the index; then one ray through the whole world with the index, and the
/// same ray against each node's box.
fn picks(scene: &mut Scene, nodes: &[Node]) -> Result<[f64; 3]> {
    let rays = Vec::from_iter((0..100).map(|_| {
        let origin = anywhere().normalize() * WORLD;
        Ray { origin, direction: anywhere() / 2.0 - origin }
    }));
    let start = Instant::now();
    scene.pick(rays[0])?;
    let first = milliseconds(start);
    for &ray in &rays {
        assert_eq!(scene.pick(ray)?, scene.pick_among(nodes, ray)?);
    }
    let mut time = |is_indexed: bool| {
        median(|| {
            let start = Instant::now();
            for &ray in &rays {
                black_box(if is_indexed {
                    scene.pick(ray)?
                } else {
                    scene.pick_among(nodes, ray)?
                });
            }
            Ok(milliseconds(start) / rays.len() as f64)
        })
    };
    Ok([first, time(true)?, time(false)?])
}

/// A pass as a list and as a draw of each object: until the pass ends, and then until the encoder has
/// finished, which is when wgpu does most of its work.
fn encodings(context: &Context, cube: &Shape, material: &Material) -> Result<[f64; 4]> {
    let (device, formats) = (&gpu().device, TargetFormats::HDR);
    let target = HdrTarget::new(context, [64, 64], formats, wgpu::TextureFormat::Rgba8UnormSrgb)?;
    let (painter, mut view) = (Painter::new(context, formats), View::new(context, 16)?);
    view.update(&mut device.create_command_encoder(&Default::default()), &Frame::default())?;
    let mut list = StaticDraws::new(context);
    for _ in 0..OBJECTS {
        let mut object = Object::new(context, cube.mesh(), material)?;
        object.set_transform(Affine3A::from_translation(anywhere()))?;
        list.insert(object)?;
    }
    let mut time = |as_list: bool, finishes: bool| {
        median(|| {
            let (start, mut encoder) =
                (Instant::now(), device.create_command_encoder(&Default::default()));
            let mut pass = target.clear_pass(&mut encoder, wgpu::Color::BLACK);
            view.bind_pbr(&mut pass);
            if as_list {
                list.draw_opaque(&mut pass, &painter, &view)?;
            } else {
                list.objects()
                    .try_for_each(|object| painter.draw(&mut pass, &view, object).map(drop))?;
            }
            drop(pass);
            let _commands = finishes.then(|| encoder.finish());
            Ok(milliseconds(start))
        })
    };
    Ok([time(true, false)?, time(false, false)?, time(true, true)?, time(false, true)?])
}
