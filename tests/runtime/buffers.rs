//! Typed buffers.

use crate::canvas::*;
use crate::kernels::{STEP, StepGroup0, StepKey};
use crate::project::{Clock, KERNELS, Particle, moving};
use crate::shaders::FrameGroup;
use crate::support::{Gpu, gpu};
use drift_runtime::UniformRing;
use drift_runtime::{
    BufferOptions, ComputeState, Error, StorageBuffer, Table, UniformBuffer, UntypedGroup,
};
use drift_types::glam::{Mat3, Vec3, Vec4};
use drift_types::{Atomic, GpuStruct, f16};
use wgpu::BindingResource::Buffer;

/// Writes, reads and resizes at random, beside a `Vec`.
fn follows_a_vec<T: GpuStruct + Copy + Default + PartialEq + std::fmt::Debug>(
    gpu: &Gpu,
    make: impl Fn(u8) -> T,
) {
    let (Gpu { device, queue, .. }, mut random) = (gpu, fastrand::Rng::with_seed(7));
    let (mut host, mut buffer) =
        (Vec::new(), StorageBuffer::<[T]>::from_slice(device, &[]).unwrap());
    for _ in 0..80 {
        let start = random.usize(..=host.len());
        let end = random.usize(start..=host.len());
        let fresh = Vec::from_iter((0..9).map(|_| make(random.u8(1..))));
        match random.u8(..4) {
            0 => {
                host.resize(random.usize(..9), T::default());
                buffer.resize(queue, host.len()).unwrap();
            }
            1 => {
                let added = &fresh[..random.usize(..4)];
                host.extend_from_slice(added);
                buffer.extend(queue, added).unwrap();
            }
            _ => {
                let written = &fresh[..(end - start).min(9)];
                host[start..][..written.len()].copy_from_slice(written);
                buffer.write(queue, start, written).unwrap();
                assert_eq!(buffer.read(queue, start..end).wait().unwrap(), host[start..end]);
            }
        }
        assert_eq!(
            (buffer.len(), buffer.read(queue, ..).wait().unwrap()),
            (host.len(), host.clone())
        );
    }
}

#[test]
fn any_range_is_written_and_read_and_growth_keeps_the_contents() {
    follows_a_vec(gpu(), u32::from);
    follows_a_vec(gpu(), |n| Vec3::splat(n.into()));
    follows_a_vec(gpu(), |n| moving(n.into()));
    follows_a_vec(gpu(), f16::from);
    follows_a_vec(gpu(), |n| [f16::from(n); 3]);
}

#[test]
#[cfg(target_os = "linux")]
fn on_gl_too() {
    let gpu = Gpu::open(wgpu::Backends::GL, wgpu::Limits::downlevel_defaults());
    follows_a_vec(&gpu, f16::from);
    let buffer = UniformBuffer::new(&gpu.device, &Clock { seconds: 2.0 }).unwrap();
    assert_eq!(pollster::block_on(buffer.read(&gpu.queue)).unwrap().seconds, 2.0);
}

#[test]
fn a_range_outside_the_buffer_is_an_error_that_changes_nothing() {
    let Gpu { device, queue, .. } = gpu();
    let mut buffer =
        StorageBuffer::from_slice(BufferOptions::new(device).with_label("ids"), &[1u32, 2, 3])
            .unwrap();
    assert_says(buffer.write(queue, 2, &[7, 8]).unwrap_err(), &["`ids`", "2..4", "3 elements"]);
    assert_says(buffer.write(queue, usize::MAX, &[7]).unwrap_err(), &["3 elements"]);
    assert_says(buffer.read(queue, ..=usize::MAX).wait().unwrap_err(), &["3 elements"]);
    assert_says(buffer.read(queue, 4..).wait().unwrap_err(), &["4..3"]);
    let limit = device.limits().max_buffer_size.to_string();
    assert_says(buffer.resize(queue, 1 << 30).unwrap_err(), &[&limit, "4294967296"]);
    assert_says(StorageBuffer::<[Vec4]>::zeroed(device, usize::MAX).unwrap_err(), &[&limit]);
    assert_eq!(buffer.read(queue, 1..=2).wait().unwrap(), [2, 3]);
    let mapped = BufferOptions::new(device).with_usage(wgpu::BufferUsages::MAP_READ);
    assert_says(StorageBuffer::new(mapped, &1u32).unwrap_err(), &["`u32`", "MAP"]);
}

#[derive(Debug, PartialEq, GpuStruct)]
struct Pile {
    center: Vec4,
    count: Atomic<u32>,
    items: Vec<u32>,
}

#[test]
fn a_record_that_ends_in_an_array_keeps_its_length() {
    let Gpu { device, queue, .. } = gpu();
    let pile = |items: &[u32]| Pile { center: Vec4::Y, count: Atomic(5), items: items.into() };
    let mut buffer = StorageBuffer::new(device, &pile(&[])).unwrap();
    assert_eq!(buffer.read(queue).wait().unwrap(), pile(&[]));
    assert_says(buffer.write(queue, &pile(&[1])).unwrap_err(), &["0 elements", "resize"]);
    buffer.resize(queue, 4).unwrap();
    buffer.write(queue, &pile(&[1, 2, 3, 4])).unwrap();
    buffer.resize(queue, 5).unwrap();
    assert_eq!(buffer.read(queue).wait().unwrap(), pile(&[1, 2, 3, 4, 0]));

    let wgsl = "struct Pile { center: vec4f, count: atomic<u32>, items: array<u32> }
        @group(0) @binding(0) var<storage, read_write> pile: Pile;
        @compute @workgroup_size(1) fn main() { atomicStore(&pile.count, arrayLength(&pile.items) + 10); }";
    let pipelines = waiting(gpu()).compute(&shader_of(wgsl, ""), ComputeState::default());
    let group = UntypedGroup::new(0).with("pile", Buffer(buffer.binding()));
    pipelines.kernel(Default::default(), &[&group]).unwrap().run(queue, 1).unwrap();
    assert_eq!(buffer.read(queue).wait().unwrap().count, Atomic(15));
}

#[test]
fn a_read_is_of_the_moment_it_starts_and_can_be_awaited_on_any_thread() {
    let Gpu { device, queue, .. } = gpu();
    let buffer = StorageBuffer::from_slice(device, &vec![1u32; 1 << 20]).unwrap();
    let before = buffer.read(queue, ..);
    buffer.write(queue, 9, &[2]).unwrap();
    let after = buffer.read(queue, ..);
    drop((buffer.read(queue, ..), buffer));
    assert_eq!(std::thread::spawn(|| pollster::block_on(after)).join().unwrap().unwrap()[9], 2);
    assert_eq!(pollster::block_on(before).unwrap()[9], 1);
}

#[test]
fn a_lost_device_is_an_error() {
    let Gpu { device, queue, .. } = &Gpu::open(wgpu::Backends::PRIMARY, wgpu::Limits::default());
    let mut buffer = StorageBuffer::from_slice(device, &[1u32, 2]).unwrap();
    let started = buffer.read(queue, ..);
    device.destroy();
    let raced = started.wait();
    assert!([Ok(vec![1, 2]), Err(Error::DeviceLost)].contains(&raced), "{raced:?}");
    assert_eq!(buffer.read(queue, ..).wait(), Err(Error::DeviceLost));
    assert_eq!(pollster::block_on(buffer.read(queue, ..)), Err(Error::DeviceLost));
    assert_eq!(buffer.write(queue, 0, &[3]), Err(Error::DeviceLost));
    assert_eq!(buffer.resize(queue, 3), Err(Error::DeviceLost));
    assert_eq!(StorageBuffer::new(device, &1u32).err(), Some(Error::DeviceLost));
    assert_eq!(StorageBuffer::<[u32]>::zeroed(device, 1).err(), Some(Error::DeviceLost));
}

#[derive(Default, GpuStruct)]
struct Swapped {
    velocity: Vec3,
    mass: f32,
    position: Vec3,
}

#[derive(Default, GpuStruct)]
struct Counted {
    position: Vec3,
    mass: u32,
    velocity: Vec3,
}

#[test]
fn a_record_with_another_layout_is_refused_by_its_field() {
    let (Gpu { device, .. }, compiler) = (gpu(), waiting(gpu()));
    let clock = UniformBuffer::new(device, &Clock { seconds: 1.0 }).unwrap();
    let right = StorageBuffer::new(device, &[Particle::default(); 2]).unwrap();
    let swapped = StorageBuffer::<[Swapped]>::zeroed(device, 2).unwrap();
    let counted = StorageBuffer::<[Counted]>::zeroed(device, 2).unwrap();
    let floats = StorageBuffer::<[f32]>::zeroed(device, 16).unwrap();

    let embedded = compiler.compute(&STEP, ComputeState::default());
    let bytes = std::fs::read(format!("{KERNELS}/generated/shaders.drift")).unwrap();
    let loaded = compiler.compute(
        &Table::from_bytes(&bytes).unwrap().shader("step").unwrap(),
        ComputeState::default(),
    );
    let bind = |particles: wgpu::BufferBinding<'_>| {
        let group = StepGroup0 { clock: clock.binding(), particles };
        [embedded.bind_group(StepKey::new(), &group), loaded.bind_group(Default::default(), &group)]
    };
    for (binding, cause) in [
        (swapped.binding(), "field `velocity`"),
        (counted.binding(), "field `mass`: it is `u32` in Rust and `f32` in WGSL"),
        (floats.binding(), "it is `f32` in Rust and `Particle` in WGSL"),
    ] {
        for made in bind(binding) {
            assert_says(made.unwrap_err(), &["`particles: array<Particle>`", cause]);
        }
    }
    for binding in [right.binding(), floats.raw().as_entire_buffer_binding()] {
        bind(binding).into_iter().for_each(|made| drop(made.unwrap()));
    }
}

#[test]
fn a_slice_suits_a_fixed_array_and_a_struct_that_wraps_one() {
    let Gpu { device, queue, .. } = gpu();
    let wgsl = "struct Sums { all: array<f32> }
        @group(0) @binding(0) var<uniform> colors: array<vec4f, 2>;
        @group(0) @binding(1) var<storage, read_write> sums: Sums;
        @compute @workgroup_size(1) fn main() { sums.all[0] = colors[0].x + colors[1].x; }";
    let pipelines = waiting(gpu()).compute(&shader_of(wgsl, ""), ComputeState::default());
    let mut colors = UniformBuffer::from_slice(device, &[Vec4::ONE]).unwrap();
    let sums = StorageBuffer::<[f32]>::zeroed(device, 1).unwrap();
    let run = |colors: &UniformBuffer<[Vec4]>| {
        let group = UntypedGroup::new(0).with("colors", Buffer(colors.binding()));
        pipelines
            .kernel(Default::default(), &[&group.with("sums", Buffer(sums.binding()))])?
            .run(queue, 1)
    };
    assert_says(run(&colors).unwrap_err(), &["`colors", "needs 32 bytes"]);
    colors.extend(queue, &[Vec4::splat(2.0)]).unwrap();
    run(&colors).unwrap();
    assert_eq!(sums.read(queue, ..).wait().unwrap(), [3.0]);
}

#[test]
fn a_groups_constructor_takes_any_buffer_and_sets_optional_fields() {
    let (Gpu { device, .. }, compiler) = (gpu(), waiting(gpu()));
    let (views, shades) =
        (UniformRing::<Vec4>::new(device), StorageBuffer::from_slice(device, &[0.5]).unwrap());
    assert_says(compiler.bind_group(&FrameGroup::of(&views)).unwrap_err(), &["`shades", "missing"]);
    compiler.bind_group(&FrameGroup::of(&views).with_shades(&shades)).unwrap();
    compiler.bind_group(&FrameGroup::of(views.binding()).with_shades(shades.raw())).unwrap();
    let counts = StorageBuffer::from_slice(device, &[1u32]).unwrap();
    let wrong = compiler.bind_group(&FrameGroup::of(&views).with_shades(counts.binding()));
    assert_says(wrong.unwrap_err(), &["the group `frame`", "`shades", "`u32` in Rust"]);
}

#[derive(Default, GpuStruct)]
struct Item {
    id: u32,
}

#[derive(Default, GpuStruct)]
struct Packed {
    near: f32,
    far: f32,
    turn: Mat3,
    taps: [f32; 3],
    tint: Vec4,
    count: u32,
    items: Vec<Item>,
}

#[test]
fn a_field_that_is_moved_within_the_same_size_is_refused_with_no_generated_rust() {
    let packed = StorageBuffer::new(&gpu().device, &Packed::default()).unwrap();
    let wgsl = "struct Item { id: u32 }
        struct Packed { near: f32, far: f32, turn: mat3x3f, taps: array<f32, 3>, tint: vec4f, count: u32, items: array<Item> }
        @group(0) @binding(0) var<storage, read_write> data: Packed;
        @compute @workgroup_size(1) fn main() { data.far = 1.0; }";
    let bind = |from: &str, to: &str| {
        let shader = shader_of(&wgsl.replace(from, to), "");
        let group = UntypedGroup::new(0).with("data", Buffer(packed.binding()));
        waiting(gpu())
            .compute(&shader, ComputeState::default())
            .bind_group(Default::default(), &group)
    };
    let moved = "field `far` is at byte 4 in Rust and at 8 in WGSL";
    for (from, to, cause) in [
        ("far:", "_pad: u32, far:", moved),
        ("far:", "@align(8) far:", moved),
        ("near:", "@size(8u) near:", moved),
        ("f32, 3>", "f32, 4>", "field `taps`: it is `array<f32, 3>` in Rust"),
        ("id: u32", "id: u32, _pad: u32", "field `items`: an element takes 4 bytes in Rust and 8"),
    ] {
        assert_says(bind(from, to).unwrap_err(), &[cause]);
    }
    for (from, to) in [
        ("turn:", "_pad: vec2u, turn:"),
        ("far:", "@size(12) far:"),
        ("tint:", "@align(4 * 4) tint:"),
    ] {
        bind(from, to).unwrap();
    }
}
