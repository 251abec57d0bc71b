//! Draws a starry variant of shaders/sky.wgsl to sky.png.

mod gpu;
mod picture;
mod shaders {
    drift_runtime::include_shaders!();
}

use drift_runtime::{Compiler, RenderState};
use drift_types::{GpuType, glam::Vec3};
use shaders::{SKY, SkyGroup0, SkyKey};
use wgpu::util::DeviceExt;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let compiler = Compiler::new(&adapter, &device);
    let sky = compiler.render(&SKY, RenderState::new("backdrop").with_target(picture::FORMAT));
    let key = SkyKey::default().with_night(true).with_stars(true);

    let record = gpu::Sky { haze: 0.9, color: Vec3::new(0.1, 0.25, 0.9) };
    let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("sky"),
        contents: &record.to_bytes(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let group = sky.bind_group(key, &SkyGroup0 { sky: buffer.as_entire_buffer_binding() })?;

    // A game calls `sky.get(key)` in each frame instead, which never waits.
    let pick = sky.wait(key)?;
    picture::save(&device, &queue, "sky.png", |pass| {
        pick.bind(pass);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    })?;
    println!("drew {key} to sky.png");
    Ok(())
}
