//! The snippets of `docs/runtime.md` and the runtime's other pages, compiled and run.

use crate::canvas::*;
use crate::shaders::{self, FrameGroup, PaintGroup1, PaintKey, Shade, WashKey};
use crate::support::{Gpu, assert_snippets_are_in, gpu};
use drift_runtime::{Compiler, ComputeState, InstanceBuffer, Pick, Policy, RenderPipelines};
use drift_runtime::{RenderState, Table, TypedKey, UniformRing, Usage, all_or_none};
use drift_shaders::{Build, Output};
use drift_types::glam::Vec3;
use std::time::Duration;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[test]
fn every_snippet_is_here() {
    for page in [
        include_str!("../../docs/runtime.md"),
        include_str!("../../docs/generated-rust.md"),
        include_str!("../../docs/bind-groups.md"),
        include_str!("../../docs/hot-reload.md"),
        include_str!("../../docs/faults.md"),
    ] {
        assert_snippets_are_in(page, &[include_str!("manual.rs")]);
    }
}

fn set_up(adapter: &wgpu::Adapter, device: &wgpu::Device) -> (Compiler, RenderPipelines<PaintKey>) {
    let compiler = Compiler::new(adapter, device);
    let state = RenderState::new("opaque")
        .with_vertex_buffer::<Corner>()
        .with_target(wgpu::TextureFormat::Rgba8Unorm);
    let paint = compiler.render(&shaders::PAINT, state);
    (compiler, paint)
}

fn frame(
    compiler: &Compiler,
    paint: &RenderPipelines<PaintKey>,
    pass: &mut wgpu::RenderPass<'_>,
) -> Outcome {
    compiler.begin_frame();
    let key = PaintKey::new().with_tinted(true).with_shade(Shade::Flat);
    if let Some(pick) = paint.get(key)?.ready() {
        pick.bind(pass);
        pass.draw(0..3, 0..1);
    }
    Ok(())
}

#[test]
fn drawing_and_warming() -> Outcome {
    let (compiler, paint) = set_up(&gpu().adapter, &gpu().device);
    let show_loading_screen = |fraction| assert!((0.0..=1.0).contains(&fraction));

    let warmup = paint.warm_stand_ins(paint.keys()?)?;
    while !warmup.wait_timeout(Duration::from_millis(10)).is_finished() {
        show_loading_screen(warmup.progress().fraction());
    }

    let pixels =
        Canvas::new(gpu(), &compiler).render(|pass| frame(&compiler, &paint, pass).unwrap());
    assert_color(pixels[0], expected("TINTED,SHADE=FLAT".parse()?));

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("usage.txt");

    let mut usage = Usage::load(&path)?;
    compiler.replay(&usage).warmup.wait();
    // The game runs.
    usage.merge(&compiler.usage());
    usage.save(&path)?;

    assert_eq!(Usage::load(&path)?.len(), 1);
    Ok(())
}

#[test]
fn keys() -> Outcome {
    const SHADED: PaintKey = PaintKey::new().with_shade(Shade::Flat);
    let key: PaintKey = "SHADE=FLAT,TINTED".parse()?;
    assert_eq!(key, SHADED.try_with("TINTED", "true")?);
    assert_eq!(SHADED.convert::<WashKey>()?.shade(), Shade::Flat);
    assert!(key.convert::<WashKey>().is_err(), "`wash` has no TINTED");
    assert!(key.variant()?.wgsl().contains("@fragment"));
    Ok(())
}

#[test]
fn binding_and_uploading() -> Outcome {
    let (compiler, device, queue) = (waiting(gpu()), &gpu().device, &gpu().queue);
    let mut canvas = Canvas::new(gpu(), &compiler);
    let (Canvas { paint, shades, tint, picture, .. }, key) = (&canvas, PaintKey::new());

    let mut views = UniformRing::new(device);
    let offset = views.push(&COLOR)?;
    let upload = views.upload(queue);

    let frame = compiler.bind_group(&FrameGroup {
        view: views.binding(),
        shades: Some(shades.as_entire_buffer_binding()),
    })?;
    let material = PaintGroup1 { tint: tint.as_entire_buffer_binding(), picture };
    let material = paint.bind_group(key, &material)?;

    let mut crowd = InstanceBuffer::new(device);
    let walker = crowd.insert(&Pose { offset_and_scale: Vec3::Z }, &Style { fade: 1.0 })?;
    crowd.set_style(walker, &Style { fade: 0.5 })?;
    crowd.upload(queue);

    assert_eq!((offset, upload.grew), (0, false));
    canvas.groups = [frame, material];
    canvas.vertex_buffers[1] = crowd.poses().clone();
    canvas.vertex_buffers[2] = crowd.styles().clone();
    let pick = canvas.paint.get("INSTANCED,FADED".parse()?)?.ready().ok_or("not ready")?;
    assert_color(canvas.draw(pick), (COLOR * 0.5).with_w(1.0));
    Ok(())
}

#[test]
fn policies_and_compute() -> Outcome {
    let (compiler, paint) = set_up(&gpu().adapter, &gpu().device);
    let (wash, key) = (compiler.render(&shaders::WASH, wash_state()), PaintKey::new());
    let canvas = Canvas::new(gpu(), &compiler);
    let mut pixels = Vec::new();
    let mut draw = |pick: Pick<'_, wgpu::RenderPipeline>| pixels.push(canvas.draw(pick));
    compiler.set_policy(Policy::Wait);

    if let Some([object, glow]) = all_or_none([paint.get(key)?, wash.get(key.into())?]) {
        draw(object);
        draw(glow);
    }
    assert_eq!(pixels, [[204, 102, 255, 255]; 2]);

    let state = ComputeState::new("from ten")
        .with_entry(shaders::count::FILL)
        .with_override(shaders::count::overrides::START, 10);
    let count = compiler.compute(&shaders::COUNT, state);

    assert_eq!(count.warm(count.keys()?)?.wait().compiled, 3);
    Ok(())
}

#[test]
fn a_table_loaded_at_run_time() -> Outcome {
    let (compiler, state) = (waiting(gpu()), wash_state());
    let bytes = include_bytes!("generated/shaders.drift").to_vec();

    let wash = Table::from_bytes(&bytes)?.shader("wash")?;
    let key = wash.parse_key("HALVED")?;
    let pipelines = compiler.render(&wash, state);

    assert!(pipelines.get(key)?.ready().is_some());
    Ok(())
}

#[test]
fn saving_a_module_changes_the_picture_unless_it_is_broken() -> Outcome {
    let (compiler, project) = (waiting(gpu()), copy_edited(&[]));
    let (canvas, folder) = (Canvas::new(gpu(), &compiler), project.path());
    let (sender, outcomes) = std::sync::mpsc::channel();
    let show = move |outcome: Outcome| _ = sender.send(outcome.map_err(|error| error.to_string()));

    let reload = move |built: Result<Output, drift_shaders::Error>| -> Outcome {
        let replacement = Table::from_bytes(built?.table_bytes())?;
        compiler.reload(&shaders::TABLE, &replacement)?;
        Ok(())
    };
    let _watcher = Build::new().manifest(folder).watch(move |built| show(reload(built)))?;

    outcomes.recv()??;
    let text = std::fs::read_to_string(folder.join("frame.wgsl"))?;
    for (code, error) in [("view.color.bgra", None), ("view.colour", Some("frame.wgsl:"))] {
        let draft = folder.join("frame.draft");
        std::fs::write(&draft, text.replace("return view.color;", &format!("return {code};")))?;
        std::fs::rename(draft, folder.join("frame.wgsl"))?;
        match (outcomes.recv()?, error) {
            (Err(found), Some(error)) => assert_says(found, &[error, "colour"]),
            (outcome, error) => assert_eq!(outcome.err().as_deref(), error),
        }
        assert_eq!(canvas.draw(canvas.paint.wait(PaintKey::new())?), [255, 102, 204, 255]);
    }
    Ok(())
}

#[test]
fn a_lost_device_is_reported() {
    let Gpu { adapter, device, .. } = &validator(Default::default(), Default::default());
    let compiler = Compiler::new(adapter, device);

    let reporter = compiler.loss_reporter();
    device.set_device_lost_callback(move |_, _| reporter.device_lost());

    device.destroy();
    _ = device.poll(wgpu::PollType::wait_indefinitely());
    let wash = compiler.render(&shaders::WASH, wash_state());
    assert_eq!(wash.wait(WashKey::new()).unwrap_err(), drift_runtime::Error::DeviceLost);
}
