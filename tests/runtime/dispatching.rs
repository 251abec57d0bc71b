//! Dispatches by their number of items.

use crate::canvas::*;
use crate::kernels::{PLAN, PlanGroup0, PlanKey, STEP, StepGroup0, StepKey, StepSize};
use crate::project::{Clock, Project, moving};
use crate::support::{Gpu, gpu};
use drift_runtime::{Compiler, ComputeState, Error, Kernel, Policy, Shader, StorageBuffer};
use drift_runtime::{UniformBuffer, UntypedGroup, UntypedKey};
use drift_types::DispatchIndirectArgs;

/// A shader that counts its invocations, with `top` before its entry point.
fn counting(top: &str, size: &str) -> String {
    format!(
        "{top}\n@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
        @compute @workgroup_size({size}) fn main() {{ atomicAdd(&count, 1u); }}"
    )
}

struct Counter {
    kernel: Kernel<UntypedKey>,
    count: StorageBuffer<u32>,
}

impl Counter {
    fn new(
        compiler: &Compiler,
        shader: &Shader<UntypedKey>,
        key: &str,
        state: ComputeState,
    ) -> Self {
        let count = StorageBuffer::new(&gpu().device, &0).unwrap();
        let group =
            UntypedGroup::new(0).with("count", wgpu::BindingResource::Buffer(count.binding()));
        let kernel =
            compiler.compute(shader, state).kernel(shader.parse_key(key).unwrap(), &[&group]);
        Self { kernel: kernel.unwrap(), count }
    }

    fn invocations(&self, items: impl Into<drift_runtime::Items>) -> Result<u32, Error> {
        self.count.write(&gpu().queue, &0)?;
        self.kernel.run(&gpu().queue, items)?;
        self.count.read(&gpu().queue).wait()
    }
}

#[test]
fn the_workgroups_cover_the_items_and_stop_at_the_limit() {
    let counter = Counter::new(
        &waiting(gpu()),
        &shader_of(&counting("", "8, 4"), ""),
        "",
        ComputeState::default(),
    );
    assert_eq!([0, 1, 8, 9].map(|items| counter.invocations(items).unwrap()), [0, 32, 32, 64]);
    assert_eq!(counter.invocations([9, 5, 3]), Ok(32 * 12));
    assert_eq!(counter.invocations([u32::MAX, 0]), Ok(0));
    assert_eq!(counter.kernel.workgroups(65535 * 8).unwrap().x, 65535);
    assert_says(counter.invocations(65535 * 8 + 1).unwrap_err(), &["65535", "65536 along x"]);
    assert_says(counter.invocations([1, u32::MAX]).unwrap_err(), &["1073741824 along y"]);
    assert_says(counter.invocations(u64::MAX).unwrap_err(), &["2305843009213693952"]);
    assert_says(counter.invocations(-1).unwrap_err(), &["-1 items"]);
}

#[test]
fn a_size_from_overrides_is_the_one_that_the_device_runs() {
    let top = "alias Count = u32; const TILE = vec2<Count>(2, 3); const SIZES = array(1u, 5u); const HALF: f32 = 0.5;
        struct Plan { share: f32, tile: vec2u } const PLAN = Plan(1, TILE);
        @id(7) override N: u32 = 4; override N2 = N * 2; override WIDE = false; override SCALE = 1.5;";
    let compiler = waiting(gpu());
    for size in [
        "N",
        "N2, N",
        "TILE.y, N + SIZES[1], 2",
        "(N + 7u) & ~7u",
        "1u << (N - 3)",
        "select(N, N * 3 % 7, WIDE)",
        "clamp(N * N, 2u, 0x1eu) / 2, max(N, 5u) >> 1",
        "u32(f32(N) * SCALE * HALF + 1e-1)",
        "TILE.yx.x * N, u32(PLAN.share / 2 * f32(N)) + PLAN.tile.r",
        "Count(N > 5) + min(N, 3u)",
    ] {
        let shader = shader_of(&counting(top, size), "");
        let set = ComputeState::default().with_override("N", 6).with_override("WIDE", true);
        for state in
            [ComputeState::default(), ComputeState::default().with_override("SCALE", 2.5), set]
        {
            let counter = Counter::new(&compiler, &shader, "", state);
            let found =
                counter.kernel.workgroup_size().unwrap_or_else(|error| panic!("{size}: {error}"));
            assert_eq!(counter.invocations(1), Ok(found.iter().product()), "{size}");
        }
    }
}

#[test]
fn a_size_that_cannot_be_worked_out_is_an_error() {
    let shader = shader_of(&counting("override N: u32;", "u32(exp(f32(N)))"), "");
    let counter =
        Counter::new(&waiting(gpu()), &shader, "", ComputeState::default().with_override("N", 1));
    assert_says(counter.invocations(1).unwrap_err(), &["`main`", "`@workgroup_size`"]);
}

#[test]
fn a_feature_of_either_mode_sets_the_size_in_either_dialect_and_on_demand() {
    for (file, size) in [("main.wgsl", "#{N} * 2"), ("main.wesl", "constants::N * 2")] {
        for (mode, variants) in [
            ("variant", "all"),
            ("override", "all"),
            ("variant", "on-demand"),
            ("override", "on-demand"),
        ] {
            let source = counting(&format!("var<workgroup> tile: array<u32, {size}>;"), size);
            let project = Project::new(&format!(
                "[shaders.main]\nsource = '{file}'\nvariants = '{variants}'
                features.N = {{ values = [4, 16], mode = '{mode}' }}\n-- {file}\n{source}"
            ));
            let run = |key| {
                Counter::new(&waiting(gpu()), &project.main(), key, ComputeState::default())
                    .invocations(33)
            };
            assert_eq!([run("N=4"), run("N=16")], [Ok(40), Ok(64)], "{file} {mode} {variants}");
        }
    }
}

#[test]
fn a_kernel_follows_a_reload() {
    let table = |size, step| {
        let wgsl = counting("override N = 2u;", size).replace("1u)", step);
        try_build(&wgsl, "", "").unwrap()
    };
    let (first, compiler) = (table("N * 2", "1u)"), waiting(gpu()));
    let state = ComputeState::default().with_override("N", 8);
    let counter = Counter::new(&compiler, &first.shader("main").unwrap(), "", state);
    assert_eq!(counter.invocations(17), Ok(32));
    compiler.reload(&first, &table("N + 2", "100u)")).unwrap().wait();
    assert_eq!(counter.invocations(17), Ok(2000));
}

#[test]
fn a_kernel_never_leaves_its_work_out() {
    let Gpu { device, queue, .. } = gpu();
    let clock = UniformBuffer::new(device, &Clock { seconds: 1.0 }).unwrap();
    for policy in [Policy::Skip, Policy::Substitute, Policy::AlwaysStandIn] {
        let compiler = stepping(gpu());
        compiler.set_policy(policy);
        let particles = StorageBuffer::from_slice(device, &[moving(4.0); 33]).unwrap();
        let key = StepKey::new().with_size(StepSize::N32).with_damped(true);
        let step = compiler.compute(&STEP, ComputeState::default());
        step.kernel(key, &[&StepGroup0::of(&clock, &particles)]).unwrap().run(queue, 33).unwrap();
        assert_eq!(particles.read(queue, 32..).wait().unwrap()[0].position.x, 2.0);
    }
}

#[test]
fn a_kernel_says_what_is_wrong_with_its_groups() {
    let Gpu { device, queue, .. } = gpu();
    let (step, key) = (waiting(gpu()).compute(&STEP, ComputeState::default()), StepKey::new());
    let clock = UniformBuffer::new(device, &Clock { seconds: 1.0 }).unwrap();
    let mut particles = StorageBuffer::from_slice(device, &[moving(1.0)]).unwrap();
    let group = StepGroup0::of(&clock, &particles);
    assert_says(step.kernel(key, &[]).unwrap_err(), &["group 0", "missing", "`particles`"]);
    assert_says(step.kernel(key, &[&group, &group]).unwrap_err(), &["twice"]);
    let kernel = step.kernel(key, &[&group]).unwrap();
    particles.resize(queue, 2).unwrap();
    assert_says(kernel.run(queue, 2).unwrap_err(), &["`particles` has been resized"]);
}

#[test]
fn one_kernel_counts_the_workgroups_of_another() {
    let (Gpu { device, queue, .. }, compiler) = (gpu(), waiting(gpu()));
    let arguments = StorageBuffer::new(device, &DispatchIndirectArgs { x: 0, y: 2, z: 1 }).unwrap();
    let plan = compiler.compute(&PLAN, ComputeState::default());
    let plan = plan.kernel(PlanKey::new(), &[&PlanGroup0::of(&arguments)]).unwrap();
    let counter =
        Counter::new(&compiler, &shader_of(&counting("", "5"), ""), "", ComputeState::default());
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    plan.dispatch(&mut pass, 3).unwrap();
    counter.kernel.dispatch_indirect(&mut pass, &arguments).unwrap();
    let past_the_end = wgpu::BufferBinding { offset: 4, ..arguments.binding() };
    assert_says(
        counter.kernel.dispatch_indirect(&mut pass, past_the_end).unwrap_err(),
        &["byte 4"],
    );
    assert_says(
        counter.kernel.dispatch_indirect(&mut pass, counter.count.raw()).unwrap_err(),
        &["INDIRECT"],
    );
    drop(pass);
    queue.submit([encoder.finish()]);
    assert_eq!(counter.count.read(queue).wait(), Ok(30));
}
