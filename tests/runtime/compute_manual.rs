//! The snippets of `docs/compute.md` and `docs/testing.md`, compiled and run.

use crate::kernels::{STEP, StepGroup0, StepKey};
use crate::project::{Clock, KERNELS, Particle, moving};
use crate::support::{Gpu, assert_snippets_are_in, gpu};
use drift_runtime::testing::{Build, Functions};
use drift_runtime::{Compiler, ComputeState, RenderState, StorageBuffer, UniformBuffer};
use drift_types::DispatchIndirectArgs;

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn every_snippet_is_here() {
    let sources =
        [include_str!("compute_manual.rs"), include_str!("../../examples/reduce/main.rs")];
    assert_snippets_are_in(include_str!("../../docs/compute.md"), &sources);
    assert_snippets_are_in(include_str!("../../docs/testing.md"), &sources);
}

#[test]
fn a_kernel_runs() -> Outcome {
    let Gpu { adapter, device, queue } = gpu();
    let compiler = Compiler::new(adapter, device);

    let clock = UniformBuffer::new(device, &Clock { seconds: 0.5 })?;
    let mut particles = StorageBuffer::from_slice(device, &[moving(2.0); 1000])?;
    let step = compiler.compute(&STEP, ComputeState::default());
    let kernel = step.kernel(StepKey::new(), &[&StepGroup0::of(&clock, &particles)])?;
    kernel.run(queue, particles.len())?;
    let moved: Vec<Particle> = particles.read(queue, ..).wait()?;
    assert_eq!(moved[999].position.x, 1.0);

    let mut encoder = device.create_command_encoder(&Default::default());
    let pass = &mut encoder.begin_compute_pass(&Default::default()).forget_lifetime();
    let arguments = StorageBuffer::new(device, &DispatchIndirectArgs { x: 4, y: 1, z: 1 })?;
    kernel.dispatch_indirect(pass, &arguments)?;

    pollster::block_on(async {
        particles.write(queue, 10, &[moving(3.0), moving(4.0)])?;
        particles.extend(queue, &[moving(5.0)])?;
        let some = particles.read(queue, 10..12).await?;
        assert_eq!(some, [moving(3.0), moving(4.0)]);
        Ok(())
    })
}

#[test]
fn a_place_is_located() -> Outcome {
    let message = "Error while parsing WGSL: :2:5 error";
    let map = StepKey::new().variant()?.source_map().ok_or("the table has no map")?;
    let explained = map.annotate(message);
    assert!(explained.ends_with("written at particles.wgsl:2"), "{explained}");
    Ok(())
}

#[test]
fn a_function_is_called() -> Outcome {
    let shaders = Functions::new(Build::new().manifest(KERNELS))?;
    let advanced = shaders.get("particles::advanced");
    let moved: Particle = advanced.call((moving(4.0), 0.5))?;
    assert_eq!(moved.position.x, 2.0);

    let times = (0..1000).map(|step| (moving(4.0), step as f32));
    let path: Vec<Particle> = advanced.with_features("DAMPED").call_each(times)?;
    assert_eq!(path[999].position.x, 1998.0);
    Ok(())
}

#[test]
fn stand_ins_are_checked() -> Outcome {
    let Gpu { adapter, device, queue } = gpu();
    let compiler = Compiler::new(adapter, device);
    let clock = UniformBuffer::new(device, &Clock { seconds: 0.5 })?;
    let particles = StorageBuffer::from_slice(device, &[moving(2.0); 100])?;
    let step = compiler.compute(&STEP, ComputeState::default());
    let group = step.bind_group(StepKey::new(), &StepGroup0::of(&clock, &particles))?;
    let report =
        step.check_stand_ins(queue).with_output(&particles).dispatch(|_, pick, pass| {
            pass.set_bind_group(0, &group, &[]);
            pick.dispatch(pass, particles.len())
        })?;
    report.assert_passed();
    assert_eq!(report.compared, 4);

    let shader = crate::canvas::shader_of(
        "@vertex fn corner(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f { return vec4f(f32(at % 2), f32(at / 2), 0, 1); }
        @fragment fn shade() -> @location(0) vec4f { return vec4f(f32(#{NIGHT})); }",
        "features.NIGHT.dynamic = true",
    );
    let sky = compiler.render(&shader, RenderState::new("sky").with_target(crate::canvas::FORMAT));
    let report = sky.check_stand_ins(queue).draw(|_key, pass| {
        pass.draw(0..3, 0..1);
        Ok(())
    })?;
    report.assert_passed();
    Ok(())
}
