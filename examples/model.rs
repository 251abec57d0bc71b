//! Loads a glTF model and draws it into a texture: `cargo run --example model -- MODEL`.

use drift_lit::scene::{Renderer, Scene, Shot};
use drift_lit::{Camera, Context, gltf};
use drift_runtime::types::glam::Vec3;
use drift_runtime::{Compiler, wgpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let context = Context::new(&Compiler::new(&adapter, &device), &queue)?;

    let mut scene = Scene::new(&context);
    let path = std::env::args_os().nth(1).ok_or("name a .glb or a .gltf")?;
    let model = gltf::load(&mut scene, None, path)?;
    let bounds = scene.bounds(model.root)?;
    let eye = bounds.center() + Vec3::new(1.0, 1.0, 2.0) * bounds.radius();
    let shot = Shot::new(Camera::look_at(eye, bounds.center(), 0.9, 1.0));

    // In a game this is the window's texture.
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: 512, height: 512, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let mut renderer = Renderer::new(&context, [512, 512], picture.format())?;
    renderer.warm(&mut scene, &shot)?.wait();
    let drawn = renderer.draw(&mut scene, &shot, &picture.create_view(&Default::default()))?;
    println!("{drawn:?}");
    Ok(())
}
