//! Our verdict on whether a shader fits a device, against wgpu's.

use crate::canvas::*;
use crate::support::{Gpu, gpu};
use drift_runtime::{ComputeState, Error, RenderState, Shader, UntypedKey};
use wgpu::{Features, Limits};

const FORMATS: &str = "r8unorm r8snorm r8uint r8sint r16uint r16sint r16float rg8unorm rg8snorm \
    rg8uint rg8sint r32uint r32sint r32float rg16uint rg16sint rg16float rgba8unorm rgba8snorm \
    rgba8uint rgba8sint bgra8unorm rgb10a2uint rgb10a2unorm rg11b10ufloat r64uint rg32uint rg32sint \
    rg32float rgba16uint rgba16sint rgba16float rgba32uint rgba32sint rgba32float r16unorm r16snorm \
    rg16unorm rg16snorm rgba16unorm rgba16snorm";

/// What a browser may offer, of the features that these shaders can need.
const WEB_FEATURES: Features =
    Features::BGRA8UNORM_STORAGE.union(Features::SUBGROUP).union(Features::CLIP_DISTANCES);

/// Why drift refuses the pipeline of `main`, or of `vs` and `fs`. It must never be wgpu that does.
#[track_caller]
fn our_refusal(gpu: &Gpu, shader: &Shader<UntypedKey>, is_compute: bool) -> Option<String> {
    let (compiler, key) = (stepping(gpu), UntypedKey::default());
    let outcome = match is_compute {
        true => {
            compiler.compute(shader, ComputeState::default().with_entry("main")).wait(key).err()
        }
        false => compiler.render(shader, RenderState::new("s").with_target(FORMAT)).wait(key).err(),
    };
    let is_late = |error: &Error| !matches!(error, Error::DoesNotFit { cause, .. } if !cause.contains("Validation"));
    let text = shader.variant(key).unwrap().wgsl();
    assert!(!outcome.as_ref().is_some_and(is_late), "{}\n{text}", outcome.unwrap());
    outcome.map(|error| error.to_string())
}

/// Why wgpu refuses the same pipeline, given `layout` for group 0 or else its automatic one.
fn wgpus_refusal(
    gpu: &Gpu,
    wgsl: &str,
    is_compute: bool,
    layout: Option<&[wgpu::BindGroupLayoutEntry]>,
) -> Option<String> {
    let (device, source) = (&gpu.device, wgpu::ShaderSource::Wgsl(wgsl.into()));
    refusal(gpu, || {
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = layout.map(|entries| {
            let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries,
            });
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&group)],
                ..Default::default()
            })
        });
        if is_compute {
            return drop(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: layout.as_ref(),
                module,
                entry_point: Some("main"),
                compilation_options: Default::default(),
                cache: None,
            }));
        }
        _ = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: layout.as_ref(),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
    })
}

/// Asserts that the runtime agrees with wgpu on each device, and the build with wgpu on the first,
/// which is a browser's. Returns whether that one refuses.
#[track_caller]
fn assert_verdicts_agree(devices: &[Gpu], wgsl: &str, is_compute: bool) -> bool {
    let shader = shader_of(wgsl, "");
    let verdicts = devices.iter().map(|gpu| {
        let (ours, theirs) =
            (our_refusal(gpu, &shader, is_compute), wgpus_refusal(gpu, wgsl, is_compute, None));
        assert_eq!(ours.is_some(), theirs.is_some(), "{ours:?}\n{theirs:?}\n{wgsl}");
        theirs
    });
    let in_browser = &Vec::from_iter(verdicts)[0];
    let built = try_build(wgsl, "targets = ['webgpu']", "");
    assert_eq!(built.is_err(), in_browser.is_some(), "{built:?}\n{in_browser:?}\n{wgsl}");
    built.is_err()
}

#[test]
fn every_storage_format_and_access_gets_wgpus_verdict() {
    let native = Features::TEXTURE_FORMAT_16BIT_NORM
        | Features::TEXTURE_ATOMIC
        | Features::TEXTURE_INT64_ATOMIC;
    let asks_adapter = Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    let features = [WEB_FEATURES, Features::empty(), native, native | asks_adapter];
    let devices = features.map(|features| validator(features, Limits::default()));
    let mut refused = Vec::new();
    for format in FORMATS.split_whitespace() {
        let has_atomics = matches!(format, "r32uint" | "r32sint" | "r64uint");
        for access in
            ["read", "write", "read_write"].into_iter().chain(has_atomics.then_some("atomic"))
        {
            let wgsl = format!(
                "@group(0) @binding(0) var image: texture_storage_2d<{format}, {access}>;
                @compute @workgroup_size(1) fn main() {{ _ = textureDimensions(image); }}"
            );
            refused.push(assert_verdicts_agree(&devices, &wgsl, true));
        }
    }
    assert_eq!(refused.iter().filter(|refused| !**refused).count(), 36);
}

/// A shader near several limits at once, with `vs` and `fs`, or with `main` and perhaps a sibling.
fn random_shader(random: &mut fastrand::Rng, is_compute: bool) -> String {
    const KINDS: &[(&str, u32)] = &[
        ("var<uniform> NAME: vec4f; #_ = NAME;", 13),
        ("var<storage> NAME: u32; #_ = NAME;", 9),
        ("var<storage, read_write> NAME: u32; #NAME = 1u;", 2),
        ("var NAME: texture_2d<f32>; #_ = textureDimensions(NAME);", 17),
        ("var NAME: texture_cube_array<f32>; #_ = textureDimensions(NAME);", 1),
        ("var NAME: texture_storage_2d<r32float, read>; #_ = textureDimensions(NAME);", 5),
        ("var NAME: texture_storage_2d<rg8uint, write>; #_ = textureDimensions(NAME);", 1),
    ];
    let (mut text, mut bodies, mut slot) = (String::new(), [String::new(), String::new()], 0);
    for _ in 0..random.u32(0..4) {
        let (kind, most) = KINDS[random.usize(..KINDS.len())];
        let stage = if is_compute { 0 } else { random.usize(..2) };
        let group = [0, 0, 0, 1, 1, 2, 3, 3, 3, 4][random.usize(..10)];
        for _ in 0..random.u32(most.saturating_sub(3)..=most) {
            slot += 1;
            let named = kind.replace("NAME", &format!("r{slot}"));
            let (declaration, usage) = named.split_once('#').unwrap();
            text += &format!("@group({group}) @binding({slot}) {declaration}\n");
            bodies[stage] += usage;
        }
    }
    let [first, second] = bodies;
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    if is_compute {
        let (size, cells) =
            (pick(&["1", "256", "16, 16", "1, 1, 65", "4"]), pick(&["1", "1", "1024", "1025"]));
        // wgpu 30 does not hold a shader to the limit on workgroup storage.
        let cells = if cfg!(wgpu_30) { "1" } else { cells };
        let sibling = pick(&["", "", "n = 2u;", "n = u32(i64(n) * 3li);", "n = subgroupAdd(n);"]);
        return format!(
            "{text} var<workgroup> cells: array<vec4f, {cells}>; var<private> n: u32;
            @compute @workgroup_size({size}) fn main() {{ {first} cells[0].x = 1.0; }}
            @compute @workgroup_size(1) fn sibling() {{ {sibling} }}"
        );
    }
    let (location, clips) = (
        pick(&["0", "0", "14", "15", "16"]),
        pick(&["", "@builtin(clip_distances) c: array<f32, 2>,"]),
    );
    let enable = if clips.is_empty() { "" } else { "enable clip_distances;" };
    format!(
        "{enable} {text} struct Out {{ @builtin(position) at: vec4f, {clips} @location({location}) v: f32 }}
        @vertex fn vs() -> Out {{ {first} return Out(); }}
        @fragment fn fs(@location({location}) v: f32) -> @location(0) vec4f {{ {second} return vec4(v); }}"
    )
}

#[test]
fn seeded_shaders_get_wgpus_verdict() {
    let rich = WEB_FEATURES | Features::SHADER_INT64 | Features::VERTEX_WRITABLE_STORAGE;
    let few_buffers = Limits {
        max_buffers_and_acceleration_structures_per_shader_stage: 11,
        ..Limits::default()
    };
    let devices = [
        validator(WEB_FEATURES, Limits::default()),
        validator(Features::empty(), Limits::downlevel_defaults()),
        validator(rich, few_buffers),
    ];
    let refused = (0..200).filter(|&seed| {
        let wgsl = random_shader(&mut fastrand::Rng::with_seed(seed), seed % 2 == 0);
        assert_verdicts_agree(&devices, &wgsl, seed % 2 == 0)
    });
    assert!((40..=160).contains(&refused.count()), "both verdicts must be common");
}

#[test]
fn binding_arrays_get_wgpus_verdict() {
    use wgpu::{BindingType, BufferBindingType as Kind};

    let limits = Limits {
        max_binding_array_elements_per_shader_stage: 16,
        max_binding_array_sampler_elements_per_shader_stage: 4,
        ..Limits::default()
    };
    let gpu = validator(Features::TEXTURE_BINDING_ARRAY, limits);
    let entry = |binding, ty, count| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: std::num::NonZeroU32::new(count),
    };
    let read_only = Kind::Storage { read_only: true };
    for (count, space, ty, has_dynamic_offset, cause) in [
        (4, "storage", read_only, false, None),
        (5, "storage", read_only, false, Some("sampler_elements_per_shader_stage` is 4")),
        (
            4,
            "uniform",
            Kind::Uniform,
            false,
            Some("the uniform `beside` in the group of the binding array `many`"),
        ),
        (4, "storage", read_only, true, Some("the dynamic offset of `beside`")),
    ] {
        let wgsl = format!(
            "enable wgpu_binding_array;
            @group(0) @binding(0) var many: binding_array<sampler, {count}>;
            @group(0) @binding(1) var<{space}> beside: vec4f;
            @compute @workgroup_size(1) fn main() {{ _ = many[0]; _ = beside; }}"
        );
        let layout = [
            entry(0, BindingType::Sampler(wgpu::SamplerBindingType::Filtering), count),
            entry(1, BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }, 0),
        ];
        let facts = format!("bindings.beside.dynamic_offset = {has_dynamic_offset}");
        let ours = our_refusal(&gpu, &shader_of(&wgsl, &facts), true);
        let theirs = wgpus_refusal(&gpu, &wgsl, true, Some(&layout));
        assert_eq!([ours.is_some(), theirs.is_some()], [cause.is_some(); 2], "{ours:?} {theirs:?}");
        ours.zip(cause).into_iter().for_each(|(ours, cause)| assert_says(ours, &[cause]));
    }
}

#[test]
fn what_a_sibling_needs_is_named_and_steps_an_optional_feature_down() {
    let wgsl = "var<private> n: u32;
        @compute @workgroup_size(1) fn main() { n = 1u; }
        #if WIDE
        @compute @workgroup_size(1) fn wide() { n = u32(i64(n) * 3li); }
        #endif";
    let (compiler, state) = (waiting(gpu()), ComputeState::default().with_entry("main"));
    let ask = |features| {
        let shader = shader_of(wgsl, features);
        compiler.compute(&shader, state.clone()).wait(shader.parse_key("WIDE").unwrap()).map(drop)
    };
    assert_says(
        ask("features.WIDE = {}").unwrap_err(),
        &["does not fit", "`wide`", "SHADER_INT64"],
    );
    assert_eq!(ask("features.WIDE.optional = true"), Ok(()));
}

#[cfg(target_os = "linux")]
#[test]
fn gl_has_sixteen_textures_for_a_whole_pipeline() {
    let gl = Gpu::open(wgpu::Backends::GL, Limits::downlevel_defaults());
    let refusal = |count: u32| {
        let declared =
            (0..count).map(|at| format!("@group(0) @binding({at}) var t{at}: texture_2d<f32>;"));
        let sum = |slots: std::ops::Range<u32>| {
            String::from_iter(slots.map(|at| format!("+ textureLoad(t{at}, vec2(0), 0)")))
        };
        let wgsl = format!(
            "{} @vertex fn vs() -> @builtin(position) vec4f {{ return vec4f() {}; }}
            @fragment fn fs() -> @location(0) vec4f {{ return vec4f() {}; }}",
            String::from_iter(declared),
            sum(0..8),
            sum(8..count),
        );
        our_refusal(&gl, &shader_of(&wgsl, ""), false)
    };
    assert_eq!(refusal(16), None);
    assert_says(refusal(17).unwrap(), &["16 textures", "needs 17"]);
}
