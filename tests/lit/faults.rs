//! Lost devices, destroyed textures and small limits give errors, and never a panic.

use crate::stage::*;
use crate::support::Gpu;
use drift_lit::*;
use drift_runtime::Compiler;
use drift_types::glam::{Affine3A, Quat, Vec3};

const LOST: Result<(), Error> = Err(Error::Runtime(drift_runtime::Error::DeviceLost));

/// A device that validates, and compiles nothing.
fn open(limits: wgpu::Limits) -> (Gpu, Context) {
    let gpu = Gpu::open(wgpu::Backends::NOOP, limits);
    let context = Context::new(&Compiler::new(&gpu.adapter, &gpu.device), &gpu.queue).unwrap();
    (gpu, context)
}

fn update(gpu: &Gpu, view: &mut View, frame: &Frame<'_>) -> Result<(), Error> {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    view.update(&mut encoder, frame)?;
    gpu.queue.submit([encoder.finish()]);
    Ok(())
}

fn clustered(point_lights: &[PointLight]) -> Frame<'_> {
    Frame { point_lights, cluster_depths: Some(1.0..50.0), ..Frame::default() }
}

fn with_virtual_shadows(settings: VirtualShadowSettings) -> Frame<'static> {
    let still = Sphere { center: Vec3::ZERO, radius: 4.0 };
    let shadows = SunShadows::Virtual { settings, still, moving: None };
    Frame { sun: Sun { shadows, ..Sun::default() }, ..Frame::default() }
}

fn depth_buffer(gpu: &Gpu) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 8, height: 8, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: SHADOW_FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        ..drift_runtime::version::plain_texture(wgpu::TextureViewDimension::D2)
    })
}

const MAP: MapDescriptor<'_> =
    MapDescriptor { encoding: Encoding::Linear, size: [1, 1], slices: &[&[[0; 4]]] };

#[test]
fn on_a_lost_device_each_constructor_says_so_and_nothing_panics() {
    let (gpu, context) = &open(wgpu::Limits::default());
    let vertices = tile(Vec3::ZERO, 1.0);
    let (mesh, material) =
        (Mesh::new(context, &quads(&vertices)).unwrap(), Material::new(context, &matt()).unwrap());
    let mut crowd = Object::instanced(context, &mesh, &material).unwrap();
    let [mut view, mut paged] = [(); 2].map(|()| View::new(context, 64).unwrap());
    let (virtual_frame, depth) = (with_virtual_shadows(Default::default()), depth_buffer(gpu));
    update(gpu, &mut paged, &virtual_frame).unwrap();
    gpu.device.destroy();
    _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());

    let lights = [PointLight::default(); 100];
    let volume = LightVolumeDescriptor { lights: &lights[..1], spacing: 4.0, fade: 1.0..2.0 };
    let poses = &[BonePose { translation: Vec3::ZERO, rotation: Quat::IDENTITY }];
    let clip = ClipDescriptor { bones: 1, frames: 1, frames_per_second: 1.0, poses };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let outcomes = [
        Context::new(context.compiler(), &gpu.queue).map(drop),
        Mesh::new(context, &quads(&vertices)).map(drop),
        Material::new(context, &matt()).map(drop),
        Object::new(context, &mesh, &material).map(drop),
        View::new(context, 64).map(drop),
        Clip::new(context, &clip).map(drop),
        Lightmap::new(context, [1, 1], &[LightmapTexel::default()]).map(drop),
        LightVolume::bake(context, &volume, |_| false).map(drop),
        context.create_map(&MAP).map(drop),
        view.update(&mut encoder, &clustered(&lights)),
        view.update(&mut encoder, &virtual_frame),
        paged.virtual_shadows().unwrap().request_pages(&mut encoder, &depth),
    ];
    assert_eq!(outcomes, [LOST; 12]);

    for _ in 0..200 {
        crowd.instances().unwrap().insert(Affine3A::IDENTITY, &Style::default()).unwrap();
    }
    assert_eq!(crowd.set_transform(Affine3A::IDENTITY), Ok(()));
    assert_eq!(view.update(&mut encoder, &Frame::default()), Ok(()));
}

#[test]
fn a_destroyed_texture_is_an_error_that_names_it() {
    let (gpu, context) = &open(wgpu::Limits::default());
    let (map, depth) = (context.create_map(&MAP).unwrap(), depth_buffer(gpu));
    let mut view = View::new(context, 64).unwrap();
    update(gpu, &mut view, &with_virtual_shadows(Default::default())).unwrap();
    map.destroy();
    depth.destroy();

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let material = MaterialDescriptor { normal_map: Some(&map), ..matt() };
    for (outcome, name) in [
        (Material::new(context, &material).map(drop), "`material.normal_map`"),
        (view.virtual_shadows().unwrap().request_pages(&mut encoder, &depth), "`depth`"),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.starts_with(name) && message.contains("destroyed"), "{message}");
    }
    gpu.queue.submit([encoder.finish()]);
}

#[test]
fn buffers_stay_within_the_largest_that_the_device_allows() {
    let (gpu, context) = &open(wgpu::Limits { max_buffer_size: 4 << 20, ..Default::default() });
    let mut view = View::new(context, 64).unwrap();
    let light = PointLight::default();
    assert_eq!(update(gpu, &mut view, &clustered(&vec![light; 70_000])), Ok(()));
    let error = update(gpu, &mut view, &clustered(&vec![light; 140_000])).unwrap_err().to_string();
    assert!(error.starts_with("`frame.point_lights`") && error.contains("4194304"), "{error}");

    let (gpu, context) = &open(wgpu::Limits { max_buffer_size: 3 << 19, ..Default::default() });
    let settings =
        VirtualShadowSettings { level_count: 16, pages_per_level: 128, ..Default::default() };
    let mut view = View::new(context, 64).unwrap();
    let error = update(gpu, &mut view, &with_virtual_shadows(settings)).unwrap_err().to_string();
    assert!(error.starts_with("`page table`"), "{error}");
}
