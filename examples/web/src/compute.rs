//! Typed buffers and a kernel in a browser, where a read is awaited.

#[path = "../../reduce/generated/shaders.rs"]
mod shaders;

use drift_runtime::{Compiler, ComputeState, StorageBuffer};
use drift_types::f16;
use shaders::{REDUCE, ReduceGroup0, ReduceKey};
use wasm_bindgen::prelude::*;

/// The sum of 1 to 100 from the device, and then three `f16`s of which it has rewritten one.
#[wasm_bindgen]
pub async fn compute() -> Result<Vec<f32>, JsError> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    let (device, queue) = &adapter.request_device(&Default::default()).await?;
    let mut values = StorageBuffer::from_slice(device, &[1.0])?;
    values.extend(queue, &Vec::from_iter((2..=100u8).map(f32::from)))?;
    let totals = StorageBuffer::<[f32]>::zeroed(device, 1)?;
    let reduce = Compiler::new(&adapter, device).compute(&REDUCE, ComputeState::default());
    let key = ReduceKey::new().with_element_of::<f32>();
    reduce.kernel(key, &[&ReduceGroup0::of(&values, &totals)])?.run(queue, values.len())?;
    let mut found = totals.read(queue, ..).await?;

    let halves = StorageBuffer::from_slice(device, &[f16::ONE; 3])?;
    halves.write(queue, 1, &[f16::NEG_ONE])?;
    found.extend(halves.read(queue, ..).await?.into_iter().map(f32::from));
    Ok(found)
}
