//! A compute shader reads every scalar of a record, reports it, and writes it back.

use crate::sample::{Case, TAIL_LEN};
use crate::support::{Gpu, gpu};
use drift_shaders::Build;
use drift_types::GpuType;
use drift_types::layout::{Kind, Type};
use std::fmt::Write;
use wgpu::util::DeviceExt;

/// Records whose gaps GLSL cannot take from `@size` or `@align`.
mod uniforms {
    use drift_types::glam::*;

    crate::sample::records! {
        Small { a: f32 }
        #[gpu(align = 16)] Row { a: f32, b: u32 }
        #[gpu(uniform)] Gaps { a: f32, #[gpu(align = 32)] b: Vec2, #[gpu(size = 24)] c: u32, d: Vec3A, e: f32 }
        #[gpu(uniform)] Nested { a: Small, #[gpu(align = 16)] b: f32, c: [Row; 3], d: Mat3, e: bool }
        #[gpu(uniform)] Deep { a: f32, b: Gaps, c: [Nested; 2], d: Affine3A }
    }
}

/// The WGSL that drift builds for an entry point for each case, which reads from `space`.
pub fn compose(cases: &[Case], space: &str) -> String {
    let mut source =
        String::from("@group(0) @binding(2) var<storage, read_write> seen: array<f32>;\n");
    let access = if space == "storage" { ", read_write" } else { "" };
    for Case { name, ty, .. } in cases {
        let mut body = String::new();
        visit(&mut body, name, "", ty);
        writeln!(
            source,
            "@group(0) @binding(0) var<{space}{access}> source_{name}: records::{name};
             @group(0) @binding(1) var<storage, read_write> copy_{name}: records::{name};
             @compute @workgroup_size(1) fn run_{name}() {{ var next = 0u;\n{body}}}"
        )
        .unwrap();
    }
    let build = cases.iter().fold(Build::new(), |build, case| (case.add_to)(build));
    crate::module::Project::new(&source).wgsl(build)
}

/// Writes the statements for the part of a record at `path`.
fn visit(body: &mut String, record: &str, path: &str, ty: &Type) {
    let (source, copy) = (format!("source_{record}{path}"), format!("copy_{record}{path}"));
    let wgsl = match ty.kind() {
        Kind::Plain(wgsl) => wgsl,
        Kind::Constants(constants) => constants.scalar,
        Kind::Array { element, len } => {
            let (index, len) = (format!("i{}", path.len()), len.unwrap_or(TAIL_LEN));
            writeln!(body, "for (var {index} = 0; {index} < {len}; {index}++) {{").unwrap();
            visit(body, record, &format!("{path}[{index}]"), element);
            return body.push_str("}\n");
        }
        _ => {
            let fields = ty.fields().iter();
            return fields.for_each(|f| visit(body, record, &format!("{path}.{}", f.name), f.ty));
        }
    };
    let digits =
        Vec::from_iter(wgsl.split('<').next().unwrap().chars().filter_map(|c| c.to_digit(10)));
    let scalars: Vec<String> = match (&wgsl[..3], &digits[..]) {
        ("ato", _) => vec![format!("atomicLoad(&{source})")],
        ("vec", &[len]) => (0..len).map(|row| format!("{source}[{row}]")).collect(),
        ("mat", &[columns, rows]) => {
            (0..columns * rows).map(|n| format!("{source}[{}][{}]", n / rows, n % rows)).collect()
        }
        _ => vec![source.clone()],
    };
    for scalar in &scalars {
        writeln!(body, "seen[next] = f32({scalar}); next++;").unwrap();
    }
    match wgsl.starts_with("atomic") {
        true => writeln!(body, "atomicStore(&{copy}, {});", scalars[0]).unwrap(),
        false => writeln!(body, "{copy} = {source};").unwrap(),
    }
}

fn round_trip(gpu: &Gpu, cases: &[Case], space: &str) {
    let device = &gpu.device;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(compose(cases, space).into()),
    });
    for case in cases {
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(case.name),
            layout: None,
            module: &module,
            entry_point: Some(&format!("run_{}", case.name)),
            compilation_options: Default::default(),
            cache: None,
        });
        let blank = [vec![0; case.bytes.len()], vec![0; case.scalars.len() * 4]];
        let buffers = [&case.bytes, &blank[0], &blank[1]].map(|contents| {
            use wgpu::BufferUsages as Usage;
            let usage = Usage::STORAGE | Usage::UNIFORM | Usage::COPY_SRC;
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        });
        let entries = (0..).zip(&buffers).map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);

        let seen = Vec::<f32>::from_bytes(&gpu.read_buffer(&buffers[2])).unwrap();
        assert_eq!(seen, case.scalars, "what the shader read of {}", case.name);
        if space == "storage" {
            let copy = &gpu.read_buffer(&buffers[1])[..case.bytes.len()];
            assert_eq!((case.rewrite)(copy), case.bytes, "what the shader wrote of {}", case.name);
        }
    }
}

#[test]
fn every_generated_record_survives_the_adapter() {
    round_trip(gpu(), &crate::corpus::cases(), "storage");
}

#[test]
fn uniforms_are_read_alike_on_vulkan_and_gl() {
    let cases = uniforms::cases().split_off(2);
    round_trip(gpu(), &cases, "uniform");
    #[cfg(target_os = "linux")]
    round_trip(
        &Gpu::open(wgpu::Backends::GL, wgpu::Limits::downlevel_defaults()),
        &cases,
        "uniform",
    );
}
