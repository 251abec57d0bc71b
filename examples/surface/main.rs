//! Draws a banner with a surface of its own, `banner.wgsl`, beside spheres of the library's.
//!
//! `cargo run --release --example surface -- OUT.png`

#[rustfmt::skip]
#[path = "generated/shaders.rs"]
mod shaders;
mod shapes;

use drift_lit::*;
use drift_runtime::{Compiler, Policy};
use drift_types::GpuType;
use drift_types::glam::{Affine3A, Vec3, vec3, vec4};
use wgpu::util::DeviceExt;

const SIZE: [u32; 2] = [960, 540];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn banner(context: &Context) -> Result<Object, Error> {
    let device = context.compiler().device();
    let settings = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("banner"),
        contents: &vec4(0.2, 0.15, 0.0, 0.0).to_bytes(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let cloth = MaterialDescriptor { cutoff: Some(0.5), transmission: 0.3, ..Default::default() };
    let cloth = Material::new(context, &cloth)?;

    let surface = SurfaceShaders::new(&shaders::BANNER, &shaders::BANNER_DEPTH);
    let group = shaders::BannerGroup {
        base: cloth.resources(),
        swing_and_burnt: settings.as_entire_buffer_binding(),
    };
    let material = cloth.with_surface(context, surface, &group)?;

    let mesh = shapes::sheet(context, vec3(-1.2, 2.3, -0.8), Vec3::X * 2.6, Vec3::NEG_Y * 1.4)?;
    Object::new(context, &mesh, &material)
}

/// The ground, the banner and a row of spheres, of which the last is blended.
fn objects(context: &Context) -> Result<Vec<Object>, Error> {
    let material = |color, roughness, metallic, options| {
        let layers = &[Layer { color, roughness, metallic, ..Layer::DEFAULT }];
        Material::with_options(
            context,
            &MaterialDescriptor { layers, ..Default::default() },
            &options,
        )
    };
    let solid = MaterialOptions::default().with_one_sided(true);
    let ground = shapes::sheet(context, vec3(-40.0, 0.0, -40.0), Vec3::X * 80.0, Vec3::Z * 80.0)?;
    let ground = Object::new(context, &ground, &material(Vec3::splat(0.3), 0.8, 0.0, solid)?)?;
    let (mut objects, sphere) = (vec![ground, banner(context)?], shapes::sphere(context, 0.4)?);
    let tinted = solid.with_alpha(0.4).with_alpha_mode(AlphaMode::Blend);
    for (x, material) in [
        (-1.5, material(Vec3::splat(0.9), 0.05, 1.0, solid)?),
        (-0.5, material(vec3(1.0, 0.7, 0.3), 0.4, 1.0, solid)?),
        (0.5, material(vec3(0.05, 0.2, 0.6), 0.2, 0.0, solid)?),
        (1.5, material(vec3(0.2, 0.9, 0.4), 0.1, 0.0, tinted)?),
    ] {
        let mut object = Object::new(context, &sphere, &material)?;
        object.set_transform(Affine3A::from_translation(vec3(x, 0.4, 0.6)))?;
        objects.push(object);
    }
    Ok(objects)
}

/// A blue dusk, with a glow behind the camera's left shoulder.
fn dusk(direction: Vec3) -> Vec3 {
    let glow = direction.dot(vec3(-0.8, 0.2, 0.57)).max(0.0).powi(12);
    let sky = vec3(0.35, 0.3, 0.35).lerp(vec3(0.03, 0.08, 0.25), direction.y.abs().sqrt());
    if direction.y < 0.0 { Vec3::splat(0.06) } else { sky + vec3(3.0, 1.4, 0.5) * glow }
}

fn draw(
    context: &Context,
    encoder: &mut wgpu::CommandEncoder,
    output: &wgpu::TextureView,
) -> Outcome<()> {
    let mut view = View::new(context, 2048)?;
    let mut target = HdrTarget::new(context, SIZE, TargetFormats::HDR.with_samples(4), FORMAT)?;
    let painter = Painter::new(context, target.formats());
    let environment = Environment::from_radiance(context, 128, dusk)?;
    let objects = objects(context)?;

    let lamp = PointLight {
        position: vec3(2.0, 4.0, 3.0),
        range: 20.0,
        color: Vec3::splat(25.0),
        ..Default::default()
    };
    let spots = [LocalLight::spot(lamp, -lamp.position, 0.45, 0.65).with_shadow(true)];
    let frame = Frame {
        camera: Camera::look_at(vec3(0.3, 1.5, 4.6), Vec3::Y, 0.7, 16.0 / 9.0),
        sun: Sun { color: Vec3::ZERO, ..Sun::default() },
        tone_map: ToneMap::Neutral,
        ..Frame::default()
    };
    let lighting = Lighting::default().with_environment(&environment).with_local_lights(&spots);
    view.update_with(encoder, &frame.linear(), &lighting)?;
    let (blended, opaque): (Vec<_>, Vec<_>) =
        objects.iter().partition(|object| object.is_blended());
    view.draw_shadow_tiles(encoder, |pass, _| {
        opaque.iter().try_fold(true, |all, object| Ok(painter.draw_shadow(pass, object)? && all))
    })?;

    let mut pass = target.clear_pass(encoder, wgpu::Color::BLACK);
    view.bind_pbr(&mut pass);
    for object in opaque {
        painter.draw(&mut pass, &view, object)?;
    }
    painter.draw_sky(&mut pass)?;
    for object in blended {
        painter.draw(&mut pass, &view, object)?;
    }
    drop(pass);
    let bloom = Bloom::default().with_intensity(0.5);
    Ok(target.resolve(encoder, output, &Resolve::of(&frame).with_bloom(bloom))?)
}

fn main() -> Outcome<()> {
    let path = std::env::args_os().nth(1).ok_or("usage: surface OUT.png")?;
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let compiler = Compiler::new(&adapter, &device);
    // There is only one frame, so there is nothing for a stand-in to bridge.
    compiler.set_policy(Policy::Wait);

    let [width, height] = SIZE;
    let output = device.create_texture(&wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        ..drift_runtime::version::plain_texture(wgpu::TextureViewDimension::D2)
    });
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * width * height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    draw(
        &Context::new(&compiler, &queue)?,
        &mut encoder,
        &output.create_view(&Default::default()),
    )?;
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(output.as_image_copy(), to, output.size());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut png =
        png::Encoder::new(std::io::BufWriter::new(std::fs::File::create(path)?), width, height);
    png.set_color(png::ColorType::Rgba);
    let mut png = png.write_header()?;
    png.write_image_data(&buffer.get_mapped_range(..)?)?;
    Ok(png.finish()?)
}
