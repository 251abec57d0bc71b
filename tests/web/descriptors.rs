//! What the browser compiles in the background is what wgpu would have asked it for.

use crate::page::{Calls, Gpu};
use crate::shaders::{COUNT, CountKey, PAINT, PaintKey, WASH, WashKey};
use drift_runtime::{Compiler, ComputeState, RenderState, Warmup};
use std::collections::BTreeSet;
use wgpu::TextureFormat as Format;

/// The descriptors of what `warm` queues, which must be the same in the background and in a frame.
async fn descriptors(gpu: &Gpu, warm: impl Fn(&Compiler) -> Warmup) -> Vec<String> {
    let mut both = Vec::new();
    for lanes in [1, 0] {
        let compiler = gpu.compiler(lanes);
        let progress = warm(&compiler).await;
        assert_eq!(progress.compiled, progress.total, "{:?}", compiler.take_failures());
        both.push(Calls::take());
    }
    let (in_frame, behind) = (both.pop().unwrap(), both.pop().unwrap());
    assert_eq!((behind.blocking.len(), in_frame.background.len()), (0, 0));
    assert_eq!((&behind.background, behind.modules), (&in_frame.blocking, in_frame.modules));
    behind.background
}

/// A layout of the program's own, with one buffer more than the shader uses.
fn own_layout(
    gpu: &Gpu,
    visibility: wgpu::ShaderStages,
    ty: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let spare = buffer(wgpu::BufferBindingType::Uniform);
    let entries = (0..).zip(ty.iter().chain([&spare]));
    let entries = entries.map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    });
    let entries = &Vec::from_iter(entries);
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

fn buffer(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn corners(
    array_stride: u64,
    step_mode: wgpu::VertexStepMode,
    format: wgpu::VertexFormat,
) -> RenderState {
    let attributes =
        &[wgpu::VertexAttribute { format, offset: array_stride - 8, shader_location: 0 }];
    RenderState::new("state").with_vertex_layout(wgpu::VertexBufferLayout {
        array_stride,
        step_mode,
        attributes,
    })
}

/// States that each differ from the first in one part.
fn render_states(gpu: &Gpu) -> Vec<RenderState> {
    use wgpu::VertexFormat::{Float16x2, Float32x2};
    use wgpu::VertexStepMode::{Instance, Vertex};

    let bare = || corners(8, Vertex, Float32x2);
    let plain = || bare().with_target(Format::Rgba8Unorm);
    let target = |edit: fn(&mut wgpu::ColorTargetState)| {
        let mut target = Format::Rgba8Unorm.into();
        edit(&mut target);
        bare().with_target(target)
    };
    let primitive = |edit: fn(&mut wgpu::PrimitiveState)| {
        let mut primitive = Default::default();
        edit(&mut primitive);
        plain().with_primitive(primitive)
    };
    let multisample = |edit: fn(&mut wgpu::MultisampleState)| {
        let mut multisample = wgpu::MultisampleState { count: 4, ..Default::default() };
        edit(&mut multisample);
        plain().with_multisample(multisample)
    };
    let depth = |edit: fn(&mut wgpu::DepthStencilState)| {
        let mut depth = wgpu::DepthStencilState {
            format: Format::Depth24PlusStencil8,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        };
        edit(&mut depth);
        plain().with_depth_stencil(depth)
    };
    let texture = wgpu::BindingType::Texture {
        sample_type: Default::default(),
        view_dimension: Default::default(),
        multisampled: false,
    };
    let own = [buffer(wgpu::BufferBindingType::Uniform), texture];
    let unread = wgpu::VertexBufferLayout { array_stride: 4, step_mode: Vertex, attributes: &[] };
    let position = wgpu::VertexBufferLayout {
        array_stride: 8,
        step_mode: Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2],
    };
    vec![
        plain(),
        plain().with_name("renamed"),
        plain().with_layout(1, &own_layout(gpu, wgpu::ShaderStages::FRAGMENT, &own)),
        corners(16, Vertex, Float32x2).with_target(Format::Rgba8Unorm),
        corners(8, Instance, Float32x2).with_target(Format::Rgba8Unorm),
        corners(8, Vertex, Float16x2).with_target(Format::Rgba8Unorm),
        RenderState::new("state")
            .with_vertex_layout(unread)
            .with_vertex_layout(position)
            .with_target(Format::Rgba8Unorm),
        bare().with_targets(&[Some(Format::Rgba8Unorm.into()), None]),
        bare().without_fragment().with_depth(Format::Depth32Float, wgpu::CompareFunction::Less),
        target(|target| target.format = Format::Rgba16Float),
        target(|target| target.blend = Some(wgpu::BlendState::ALPHA_BLENDING)),
        target(|target| target.blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
        target(|target| target.write_mask = wgpu::ColorWrites::RED),
        primitive(|primitive| primitive.topology = wgpu::PrimitiveTopology::TriangleStrip),
        primitive(|primitive| {
            primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
            primitive.strip_index_format = Some(wgpu::IndexFormat::Uint16);
        }),
        primitive(|primitive| primitive.front_face = wgpu::FrontFace::Cw),
        primitive(|primitive| primitive.cull_mode = Some(wgpu::Face::Back)),
        primitive(|primitive| primitive.unclipped_depth = true),
        multisample(|_| ()),
        multisample(|multisample| multisample.mask = 5),
        multisample(|multisample| multisample.alpha_to_coverage_enabled = true),
        depth(|_| ()),
        depth(|depth| depth.format = Format::Depth16Unorm),
        depth(|depth| depth.depth_write_enabled = Some(false)),
        depth(|depth| depth.depth_compare = Some(wgpu::CompareFunction::Greater)),
        depth(|depth| depth.stencil.front.pass_op = wgpu::StencilOperation::Invert),
        depth(|depth| depth.stencil.back.compare = wgpu::CompareFunction::Equal),
        depth(|depth| depth.stencil.read_mask = 3),
        depth(|depth| depth.stencil.write_mask = 3),
        depth(|depth| depth.bias.constant = 2),
        depth(|depth| depth.bias.slope_scale = 1.5),
        depth(|depth| depth.bias.clamp = 0.5),
    ]
}

pub async fn each_part_of_a_render_state_is_compiled_as_wgpu_would(gpu: &Gpu) {
    let (states, mut seen) = (render_states(gpu), BTreeSet::new());
    let plain = (states[0].clone(), PaintKey::new().with_inverted(true));
    for (state, key) in states.into_iter().map(|state| (state, PaintKey::new())).chain([plain]) {
        let warm =
            |compiler: &Compiler| compiler.render(&PAINT, state.clone()).warm([key]).unwrap();
        let stand_in_and_variant = descriptors(gpu, warm).await;
        assert_eq!(stand_in_and_variant.len(), 2);
        assert!(seen.insert(stand_in_and_variant), "{state:?} did not change the descriptor");
    }

    // Its two stages come from two texts.
    let state = RenderState::new("state").with_target(Format::Rgba8Unorm);
    let warm =
        |compiler: &Compiler| compiler.render(&WASH, state.clone()).warm([WashKey::new()]).unwrap();
    assert_eq!(descriptors(gpu, warm).await.len(), 1);
}

pub async fn each_part_of_a_compute_state_is_compiled_as_wgpu_would(gpu: &Gpu) {
    let fill = || ComputeState::default().with_entry("fill");
    let own = [buffer(wgpu::BufferBindingType::Storage { read_only: false })];
    let mut seen = BTreeSet::new();
    for state in [
        fill(),
        fill().with_entry("zero"),
        fill().with_override("start", 3),
        fill().with_layout(0, &own_layout(gpu, wgpu::ShaderStages::COMPUTE, &own)),
    ] {
        let warm = |compiler: &Compiler| {
            compiler.compute(&COUNT, state.clone()).warm([CountKey::new()]).unwrap()
        };
        assert!(
            seen.insert(descriptors(gpu, warm).await),
            "{state:?} did not change the descriptor"
        );
    }
}
