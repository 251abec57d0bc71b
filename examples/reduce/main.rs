//! Finds the sum, the least and the greatest of a million values of three types, with one kernel.

#[path = "generated/shaders.rs"]
mod shaders;

use drift_runtime::{Compiler, ComputePipelines, ComputeState, StorageBuffer};
use drift_types::GpuType;
use shaders::{REDUCE, ReduceCombine, ReduceGroup0, ReduceKey};
use std::fmt::Display;
use std::ops::Add;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    reduce: ComputePipelines<ReduceKey>,
}

impl Gpu {
    /// Combines `values` until one is left. Each pass leaves one for each workgroup.
    fn reduce<T: GpuType>(&self, combine: ReduceCombine, values: &[T]) -> Outcome<T> {
        let Self { device, queue, reduce } = self;
        let key = ReduceKey::new().with_element_of::<T>().with_combine(combine);
        let mut values = StorageBuffer::from_slice(device, values)?;
        while values.len() > 1 {
            let workgroups = reduce.wait(key)?.workgroups(values.len())?;
            let totals = StorageBuffer::<[T]>::zeroed(device, workgroups.x as usize)?;
            let kernel = reduce.kernel(key, &[&ReduceGroup0::of(&values, &totals)])?;
            kernel.run(queue, values.len())?;
            values = totals;
        }
        Ok(values.read(queue, ..).wait()?.pop().ok_or("there are no values")?)
    }

    fn check<T>(&self, make: impl Fn(i32) -> T) -> Outcome
    where
        T: GpuType + Copy + PartialOrd + Add<Output = T> + Display,
    {
        let mut random = fastrand::Rng::with_seed(1);
        let values = Vec::from_iter((0..1_000_000).map(|_| make(random.i32(-2000..=2000))));
        for &combine in ReduceCombine::VALUES {
            let on_host = values[1..].iter().fold(values[0], |a, &b| match combine {
                ReduceCombine::Sum => a + b,
                ReduceCombine::Min if b < a => b,
                ReduceCombine::Max if b > a => b,
                _ => a,
            });
            let on_device = self.reduce(combine, &values)?;
            println!("{combine:?} of {} {}: {on_device}", values.len(), T::TYPE);
            if on_device != on_host {
                return Err(format!("the host finds {on_host}").into());
            }
        }
        Ok(())
    }
}

fn main() -> Outcome {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let reduce = Compiler::new(&adapter, &device).compute(&REDUCE, ComputeState::default());
    let gpu = Gpu { device, queue, reduce };
    // Quarters add up exactly, so the order of the sum does not matter.
    gpu.check(|n| n as f32 / 4.0)?;
    gpu.check(|n| (n + 2007) as u32)?;
    gpu.check(|n| n)?;
    println!("all agree with the host");
    Ok(())
}

#[test]
fn the_device_agrees_with_the_host() {
    main().unwrap();
}
