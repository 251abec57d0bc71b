//! The check of stand-ins against their variants.

use crate::canvas::*;
use crate::shaders::PaintKey;
use crate::support::{Gpu, gpu};
use drift_runtime::{ComputeState, RenderState, Shader, StorageBuffer, UntypedGroup, UntypedKey};
use wgpu::{BindingResource, TextureFormat, TextureUsages};

/// A shader whose stand-in takes `A` to be off, and so is wrong for the keys that have it on.
fn faulty(wgsl: &str) -> Shader<UntypedKey> {
    let own = "dynamic_bits = 'main::bits'\nfeatures.A = { dynamic = true, mode = 'override' }";
    shader_of(&format!("fn bits() -> u32 {{ return 0u; }}\n{wgsl}"), own)
}

#[test]
fn the_stand_ins_of_the_project_draw_as_their_variants() {
    let compiler = waiting(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let keys = ["TINTED", "INVERTED,STEPS=4", "INSTANCED,FADED,TEXTURED"]
        .map(|key| key.parse::<PaintKey>().unwrap());
    let report = canvas.paint.check_stand_ins(&gpu().queue).with_keys(keys).draw(|_, pass| {
        pass.set_bind_group(0, &canvas.groups[0], &[0]);
        pass.set_bind_group(1, &canvas.groups[1], &[]);
        (0..)
            .zip(&canvas.vertex_buffers)
            .for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
        pass.draw(0..3, 0..1);
        Ok(())
    });
    let report = report.unwrap();
    report.assert_passed();
    assert_eq!((report.compared, report.blank.len()), (3, 0));
}

#[test]
fn a_stand_in_that_draws_something_else_is_found_on_any_target() {
    let depth = |format| wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Greater),
        stencil: Default::default(),
        bias: Default::default(),
    };
    let color = |format: TextureFormat| RenderState::new("color").with_target(format);
    let four = wgpu::MultisampleState { count: 4, ..Default::default() };
    for (state, output, name) in [
        (color(TextureFormat::Bgra8UnormSrgb), "@location(0) vec4f", "target 0"),
        (
            color(TextureFormat::Rgba16Float).with_multisample(four),
            "@location(0) vec4f",
            "target 0",
        ),
        (color(TextureFormat::R32Uint), "@location(0) u32", "target 0"),
        (
            RenderState::new("z").with_depth_stencil(depth(TextureFormat::Depth24PlusStencil8)),
            "@builtin(frag_depth) f32",
            "the depth",
        ),
    ] {
        let (attribute, ty) = output.split_once(' ').unwrap();
        let shader = faulty(&format!(
            "@vertex fn corner(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {{
                return vec4f(f32(at % 2) * 4.0 - 1.0, f32(at / 2) * 4.0 - 1.0, 0.5, 1.0);
            }}
            @fragment fn shade(@builtin(position) at: vec4f) -> {attribute} {ty} {{
                return {ty}(select(0.5, 1.0, !(#{{A}} && all(vec2u(at.xy) == vec2u(9, 2)))));
            }}"
        ));
        let pipelines = waiting(gpu()).render(&shader, state);
        let check = || pipelines.check_stand_ins(&gpu().queue).with_size(10, 3);
        let draw = |_, pass: &mut wgpu::RenderPass<'_>| {
            pass.draw(0..3, 0..1);
            Ok(())
        };
        let report = check().draw(draw).unwrap();
        assert_eq!(
            Vec::from_iter(report.differences.iter().map(|d| d.key)),
            [shader.parse_key("A").unwrap()]
        );
        assert_says(&report, &["1 of 2 keys differ", "A: ", name, "at (9, 2)"]);
        assert_eq!(check().with_tolerance(0.6).draw(draw).unwrap().passed(), ty != "u32");

        let idle = check().draw(|_, _| Ok(())).unwrap();
        assert!(!idle.passed() && idle.blank.len() == 2, "{idle}");
    }
}

#[test]
fn each_dispatch_starts_from_the_same_outputs() {
    let Gpu { device, queue, .. } = gpu();
    for (a_in_buffer, found) in [(true, "output 0 differ; at byte 4"), (false, "output texture 0")]
    {
        let shader = faulty(&format!(
            "@group(0) @binding(0) var<storage, read_write> sums: array<f32>;
            @group(0) @binding(1) var image: texture_storage_2d<r32float, write>;
            @compute @workgroup_size(1) fn main() {{
                sums[1] += select(1.0, 2.0, #{{A}} && {a_in_buffer});
                if #{{A}} && !{a_in_buffer} {{ textureStore(image, vec2(3, 0), vec4(1.0)); }}
            }}"
        ));
        let sums = StorageBuffer::from_slice(device, &[f32::NAN, 5.0]).unwrap();
        let usage = TextureUsages::STORAGE_BINDING
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        let image = texture(gpu(), TextureFormat::R32Float, usage);
        let view = image.create_view(&Default::default());
        let group = UntypedGroup::new(0).with("sums", BindingResource::Buffer(sums.binding()));
        let group = group.with("image", BindingResource::TextureView(&view));
        let pipelines = waiting(gpu()).compute(&shader, ComputeState::default());
        let check =
            || pipelines.check_stand_ins(queue).with_output(&sums).with_output_texture(&image);
        let report = check().dispatch(|key, pick, pass| {
            pipelines.kernel(key, &[&group])?.set_groups(pass);
            pick.dispatch(pass, 1)
        });
        assert_says(report.unwrap(), &["1 of 2 keys differ", found]);
        assert_eq!(sums.read(queue, 1..).wait().unwrap(), [5.0]);
        assert_says(
            check().dispatch(|_, pick, pass| pick.dispatch(pass, 1)).unwrap_err(),
            &["cannot check", "BindGroup"],
        );
        assert_says(
            pipelines.check_stand_ins(queue).dispatch(|_, _, _| Ok(())).unwrap_err(),
            &["`with_output`"],
        );
    }
}

#[test]
fn a_kernel_that_binds_its_own_pipeline_is_run_both_ways() {
    let Gpu { device, queue, .. } = gpu();
    let shader = faulty(
        "@group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main() { out = 1 + u32(#{A}); }",
    );
    let out = StorageBuffer::new(device, &0u32).unwrap();
    let group = UntypedGroup::new(0).with("out", BindingResource::Buffer(out.binding()));
    let pipelines = waiting(gpu()).compute(&shader, ComputeState::default());
    let kernel = |key| pipelines.kernel(key, &[&group]).unwrap();
    let check = pipelines.check_stand_ins(queue).with_output(&out);
    let report = check.dispatch(|key, _, pass| kernel(key).dispatch(pass, 1)).unwrap();
    assert_says(report, &["1 of 2 keys differ", "the variant gives 2 and the stand-in 1"]);

    kernel(shader.parse_key("A").unwrap()).run(queue, 1).unwrap();
    assert_eq!(out.read(queue).wait(), Ok(2));
}
