//! The shaders of this folder's manifest compute what they should.

use crate::page::{Calls, Gpu};
use drift_runtime::{ComputeState, Table, UntypedGroup};
use futures_channel::oneshot;
use wgpu::BufferUsages;

/// The number that one workgroup writes, once the browser has compiled it in the background.
async fn number(gpu: &Gpu, table: &Table, shader: &str, key: &str) -> u32 {
    let (compiler, shader) = (gpu.compiler(1), table.shader(shader).unwrap());
    let kernel = compiler.compute(&shader, ComputeState::default());
    let key = shader.parse_key(key).unwrap();
    assert_eq!(kernel.warm([key]).unwrap().await.compiled, 1, "{:?}", compiler.take_failures());
    let calls = Calls::take();
    assert_eq!((calls.background.len(), calls.blocking.len()), (1, 0));

    let [number, read] = [
        BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        BufferUsages::MAP_READ | BufferUsages::COPY_DST,
    ]
    .map(|usage| {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        gpu.device.create_buffer(&descriptor)
    });
    let group = UntypedGroup::new(0).with("number", number.as_entire_binding());
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    kernel.get(key).unwrap().ready().unwrap().bind(&mut pass);
    pass.set_bind_group(0, &kernel.bind_group(key, &group).unwrap(), &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&number, 0, &read, 0, 4);
    gpu.queue.submit([encoder.finish()]);
    let (sender, mapped) = oneshot::channel();
    read.map_async(wgpu::MapMode::Read, .., |outcome| _ = sender.send(outcome));
    mapped.await.unwrap().unwrap();
    u32::from_le_bytes(read.get_mapped_range(..).unwrap()[..].try_into().unwrap())
}

pub async fn a_key_is_composed_on_demand(gpu: &Gpu, table: &Table) {
    assert_eq!(number(gpu, table, "count", "DOUBLED").await, 42);
}

pub async fn subgroups_are_enabled(gpu: &Gpu, table: &Table) {
    assert_eq!(number(gpu, table, "ballot", "default").await, 4);
}
