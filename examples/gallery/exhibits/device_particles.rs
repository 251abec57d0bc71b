//! A whirl of sparks about a stone, which a compute pass writes. WebGL2 cannot make it.

use super::{Exhibit, Moment, Viewer, room};
use crate::scene::shapes::Shape;
use drift_lit::scene::{Scene, Shot};
use drift_lit::{
    AlphaMode, Bloom, Context, Error, Frame, Particle, ParticleOptions, Particles, PointLight,
};
use drift_runtime::{BufferOptions, StorageBuffer, UniformBuffer, wgpu};
use drift_types::glam::{Vec3, Vec4, vec3};

const SPARKS: u32 = 1 << 16;
const WORKGROUP: u32 = 64;

/// With a manifest, `#import drift_lit::records::Particle` would take the place of the struct.
const SHADER: &str = "
struct Particle {
    position: vec3f, age: f32, velocity: vec3f, lifetime: f32, color: vec4f,
    size: f32, rotation: f32, growth: f32, spin: f32,
}

@group(0) @binding(0) var<uniform> time: vec4f;
@group(0) @binding(1) var<storage, read_write> sparks: array<Particle>;

fn roll(index: u32, salt: u32) -> f32 {
    var bits = index * 747796405u + salt * 2891336453u;
    bits = (bits ^ (bits >> 16u)) * 2246822519u;
    bits = (bits ^ (bits >> 13u)) * 3266489917u;
    return f32(bits >> 8u) / 16777216.0;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let life = fract(roll(id.x, 1u) + time.x / 6.0);
    let scatter = vec3f(roll(id.x, 2u), roll(id.x, 3u), roll(id.x, 4u)) - 0.5;
    let stray = pow(roll(id.x, 5u), 4.0);
    let angle = f32(id.x % 3u) * 2.0944 + 9.0 * life + 0.4 * time.x;
    let radius = 0.55 + 5.0 * (life - 0.55) * (life - 0.55);
    var spark: Particle;
    spark.position = vec3f(radius * sin(angle), 2.4 * life * life + 0.05, radius * cos(angle))
        + normalize(scatter) * (0.07 * roll(id.x, 6u) + 0.45 * stray);
    spark.age = life;
    spark.lifetime = 1.0;
    spark.color = vec4f(mix(vec3f(0.1, 0.7, 2.2), vec3f(2.4, 0.7, 0.15), smoothstep(0.35, 0.8, life)), 0.5);
    spark.size = 0.02;
    sparks[id.x] = spark;
}";

struct Whirl {
    scene: Scene,
    sparks: Particles,
    time: UniformBuffer<Vec4>,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

pub fn make(context: &Context) -> Result<Box<dyn Exhibit>, Error> {
    let device = context.compiler().device();
    let drawable = BufferOptions::new(device).with_usage(wgpu::BufferUsages::VERTEX);
    let records = StorageBuffer::<[Particle]>::zeroed(drawable, SPARKS as usize)?;
    let glowing = ParticleOptions::default().with_alpha_mode(AlphaMode::Add).with_unlit(true);
    let sparks = Particles::on_device(
        context,
        records.raw(),
        &glowing.with_fade_in(0.1).with_fade_out(0.3),
    )?;

    let (label, source) = (Some("whirl"), wgpu::ShaderSource::Wgsl(SHADER.into()));
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let time = UniformBuffer::new(device, &Vec4::ZERO)?;
    let entries = &[(0, time.raw()), (1, records.raw())].map(|(binding, buffer)| {
        wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
    });
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });

    let mut scene = room::paved(context)?;
    let stone = Shape::default().ball(24, Vec3::Y * 0.6, vec3(0.33, 1.2, 0.33));
    room::add(
        &mut scene,
        &stone,
        &room::paint(context, Vec3::splat(0.25), 0.35, Default::default())?,
    )?;
    Ok(Box::new(Whirl { scene, sparks, time, pipeline, group }))
}

impl Exhibit for Whirl {
    fn show(&mut self, moment: Moment, viewer: Viewer<'_>) -> Result<(), Error> {
        if moment.is_on {
            let context = self.scene.context();
            self.time.write(context.queue(), &Vec4::splat(moment.time))?;
            let mut encoder =
                context.compiler().device().create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.dispatch_workgroups(SPARKS / WORKGROUP, 1, 1);
            drop(pass);
            context.queue().submit([encoder.finish()]);
        }
        self.sparks.set_count(if moment.is_on { SPARKS } else { 0 })?;
        let point_lights = &[
            (vec3(-0.8, 0.6, 0.9), vec3(0.05, 0.25, 0.7)),
            (vec3(0.9, 1.8, 0.7), vec3(1.0, 0.4, 0.1)),
        ]
        .map(|(position, color)| PointLight { position, color, ..Default::default() });
        let frame =
            Frame { point_lights, ..room::night(moment, vec3(0.0, 2.2, 5.6), Vec3::Y * 1.0) };
        let shot = Shot::from(frame).with_bloom(Bloom::default());
        viewer(&mut self.scene, &shot.with_particles(&[&self.sparks]))
    }
}
