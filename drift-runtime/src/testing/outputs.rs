//! Reads what a draw or a dispatch has written, and compares two such readings.

use crate::buffer::bytes::Owner;
use crate::buffer::{Readback, StorageBuffer};
use crate::error::Error;
use drift_types::layout::{Kind, Type};
use drift_types::{bytemuck, f16};
use wgpu::{TextureAspect, TextureSampleType};

/// How far floats may be apart by default, by their size in bytes. Two right programs may round
/// apart, and one step of an 8-bit sRGB channel is up to 0.009.
fn default_tolerance(bytes: u32) -> f64 {
    match bytes {
        ..2 => 1e-2,
        2 => 2e-3,
        _ => 1e-4,
    }
}

/// One scalar of an output.
#[derive(Clone, Copy)]
struct Value {
    /// Its byte in a buffer, or its index among a texture's channels.
    at: usize,
    number: f64,
    /// `None` for an integer.
    tolerance: Option<f64>,
}

/// The contents of one output at one time.
pub(super) struct Reading {
    name: String,
    /// For a texture, its width, and how many channels and samples a texel has together.
    grid: Option<[usize; 2]>,
    values: Vec<Value>,
}

impl Reading {
    /// Some bytes of `buffer`. With no `record`, they are `u32`s.
    pub fn of_buffer(
        owner: &Owner,
        queue: &wgpu::Queue,
        name: String,
        (buffer, range): (&wgpu::Buffer, std::ops::Range<u64>),
        record: Option<&Type>,
    ) -> Result<Self, Error> {
        let bytes = Readback::start(owner, queue, (buffer, Ok(range)), |bytes| Ok(bytes.to_vec()))
            .wait()?;
        let mut values = Vec::new();
        scalars(record.unwrap_or(&<[u32] as drift_types::GpuType>::TYPE), 0, &bytes, &mut values);
        Ok(Self { name, grid: None, values })
    }

    /// Every sample of one aspect of a 2D texture. A shader reads them, so any format will do.
    pub fn of_texture(
        owner: &Owner,
        queue: &wgpu::Queue,
        name: String,
        (texture, aspect): (&wgpu::Texture, TextureAspect),
    ) -> Result<Self, Error> {
        let (format, samples) = (texture.format(), texture.sample_count());
        let (scalar, sample_type) = match format.sample_type(Some(aspect), None) {
            Some(TextureSampleType::Uint) => ("u32", TextureSampleType::Uint),
            Some(TextureSampleType::Sint) => ("i32", TextureSampleType::Sint),
            _ => ("f32", TextureSampleType::Float { filterable: false }),
        };
        let (width, height) = (texture.width() as usize, texture.height() as usize);
        let per_texel = 4 * samples as usize;
        let words = StorageBuffer::<[u32]>::zeroed(&owner.device, width * height * per_texel)?;
        owner.attempt(|| {
            let view =
                texture.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
            let (pipeline, group) =
                reader(&owner.device, (&view, samples), (scalar, sample_type), &words);
            owner.submit(queue, |encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(
                    texture.width().div_ceil(8),
                    texture.height().div_ceil(8),
                    1,
                );
            })
        })?;
        let channel = format
            .block_copy_size(Some(aspect))
            .map_or(4, |size| size / u32::from(format.components_with_aspect(aspect)));
        let values = words.read(queue, ..).wait()?.into_iter().enumerate().map(|(at, word)| {
            let value = scalar_at(scalar, at, &word.to_le_bytes());
            Value { tolerance: value.tolerance.map(|_| default_tolerance(channel)), ..value }
        });
        Ok(Self { name, grid: Some([width, per_texel]), values: values.collect() })
    }

    /// How `other` differs from it, if it does. Floats may be `tolerance` apart, or that share of
    /// the larger if it is above 1.
    pub fn difference(&self, other: &Self, tolerance: Option<f64>) -> Option<String> {
        let gaps = self.values.iter().zip(&other.values).filter_map(|(ours, theirs)| {
            let (a, b) = (ours.number, theirs.number);
            let gap = (a - b).abs();
            let allowed = ours
                .tolerance
                .map_or(0.0, |own| tolerance.unwrap_or(own) * a.abs().max(b.abs()).max(1.0));
            let is_same = a == b || a.is_nan() && b.is_nan() || gap.is_finite() && gap <= allowed;
            (!is_same).then_some((gap, ours.at, a, b))
        });
        let gaps = Vec::from_iter(gaps);
        let (_, at, a, b) = gaps.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let place = match self.grid {
            Some([width, per_texel]) => {
                let texel = at / per_texel;
                format!("({}, {}), channel {}", texel % width, texel / width, at % 4)
            }
            None => format!("byte {at}"),
        };
        let shown = |&number: &f64| {
            if number.fract() == 0.0 { number.to_string() } else { (number as f32).to_string() }
        };
        Some(format!(
            "{} of {} values of {} differ; at {place}, the variant gives {} and the stand-in {}",
            gaps.len(),
            self.values.len(),
            self.name,
            shown(a),
            shown(b)
        ))
    }
}

/// A pipeline that writes four words for each sample of `view`, and its bind group.
fn reader(
    device: &wgpu::Device,
    (view, samples): (&wgpu::TextureView, u32),
    (scalar, sample_type): (&str, TextureSampleType),
    words: &StorageBuffer<[u32]>,
) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
    let multisampled = samples > 1;
    let kind = if multisampled { "texture_multisampled_2d" } else { "texture_2d" };
    let wgsl = format!(
        "@group(0) @binding(0) var image: {kind}<{scalar}>;
        @group(0) @binding(1) var<storage, read_write> texels: array<vec4<{scalar}>>;
        @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let size = textureDimensions(image);
            for (var at = 0u; at < {samples}u && all(id.xy < size); at++) {{
                texels[(id.y * size.x + id.x) * {samples}u + at] = textureLoad(image, id.xy, i32(at));
            }}
        }}"
    );
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    };
    let storage = wgpu::BufferBindingType::Storage { read_only: false };
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[
            entry(
                0,
                wgpu::BindingType::Texture {
                    sample_type,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled,
                },
            ),
            entry(
                1,
                wgpu::BindingType::Buffer {
                    ty: storage,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
            ),
        ],
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let entries = &[
        wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) },
        wgpu::BindGroupEntry { binding: 1, resource: words.raw().as_entire_binding() },
    ];
    (
        pipeline,
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
    )
}

/// Adds the scalars of a `ty` at `offset`, and none of its padding.
fn scalars(ty: &Type, offset: usize, bytes: &[u8], out: &mut Vec<Value>) {
    let wgsl = match ty.kind() {
        Kind::Plain(wgsl) => wgsl,
        Kind::Constants(constants) => constants.scalar,
        Kind::Array { element, len } => {
            let len = len.unwrap_or(bytes.len().saturating_sub(offset) / element.stride());
            return (0..len)
                .for_each(|at| scalars(element, offset + at * element.stride(), bytes, out));
        }
        _ => {
            return ty
                .fields()
                .iter()
                .for_each(|field| scalars(field.ty, offset + field.offset, bytes, out));
        }
    };
    let scalar = wgsl.rsplit('<').next().unwrap_or(wgsl).trim_end_matches('>');
    let has_three_rows = wgsl.starts_with("mat") && wgsl.contains("x3");
    for step in (0..ty.size()).step_by(4).filter(|step| !has_three_rows || step % 16 < 12) {
        let at = offset + step;
        out.extend(bytes.get(at..at + ty.size().min(4)).map(|bytes| scalar_at(scalar, at, bytes)));
    }
}

fn scalar_at(scalar: &str, at: usize, bytes: &[u8]) -> Value {
    let number = match scalar {
        "f32" => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
        "f16" => bytemuck::pod_read_unaligned::<f16>(bytes).into(),
        "i32" => bytemuck::pod_read_unaligned::<i32>(bytes).into(),
        _ => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
    };
    Value {
        at,
        number,
        tolerance: scalar.starts_with('f').then(|| default_tolerance(bytes.len() as u32)),
    }
}
