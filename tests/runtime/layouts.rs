//! What binds with wgpu's automatic layout binds with ours, or the error gives the manifest's cure.

use crate::canvas::*;
use crate::support::gpu;
use drift_runtime::{ComputeState, Error, UntypedGroup};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

/// Binds `resources` to group 0, and dispatches `entry` of the default key with them.
fn dispatch(
    wgsl: &str,
    manifest: &str,
    entry: &str,
    resources: &[(&str, BindingResource<'_>)],
) -> Result<(), Error> {
    let state = ComputeState::default().with_entry(entry);
    let pipelines = waiting(gpu()).compute(&shader_of(wgsl, manifest), state);
    let group =
        resources.iter().fold(UntypedGroup::new(0), |all, (name, r)| all.with(name, r.clone()));
    let group = pipelines.bind_group(Default::default(), &group)?;
    let mut encoder = gpu().device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pipelines.wait(Default::default())?.bind(&mut pass);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    gpu().queue.submit([encoder.finish()]);
    Ok(())
}

/// Asserts that `attempt` fails and asks for `lines`, and that it passes once the manifest has them.
#[track_caller]
fn assert_cured_by(lines: &[&str], attempt: impl Fn(&str) -> Result<(), Error>) {
    let asked = Vec::from_iter(lines.iter().map(|line| format!("`{line}`"))).join(" and ");
    assert_says(attempt("").unwrap_err(), &[&format!("dd {asked} under `[shaders.main]`")]);
    assert_eq!(attempt(&lines.join("\n")), Ok(()));
}

fn view(format: TextureFormat) -> wgpu::TextureView {
    texture(gpu(), format, TextureUsages::TEXTURE_BINDING).create_view(&Default::default())
}

const TEXTURES: &str = "
    @group(0) @binding(0) var heights: texture_2d<f32>;
    @group(0) @binding(1) var colors: texture_2d<f32>;
    @group(0) @binding(2) var linear: sampler;
    var<private> sum: vec4f;";

#[test]
fn a_texture_that_is_only_loaded_takes_any_float_format() {
    let wgsl = format!(
        "{TEXTURES} @compute @workgroup_size(1) fn load() {{ sum = textureLoad(heights, vec2(0), 0); }}"
    );
    for format in [TextureFormat::R32Float, TextureFormat::Depth32Float, FORMAT] {
        let heights = [("heights", BindingResource::TextureView(&view(format)))];
        assert_eq!(dispatch(&wgsl, "", "load", &heights), Ok(()), "{format:?}");
    }
}

#[test]
fn beside_a_sampler_the_error_gives_the_line_that_cures_it() {
    let wgsl = format!(
        "{TEXTURES} @compute @workgroup_size(1) fn both() {{
            sum = textureLoad(heights, vec2(0), 0) + textureSampleLevel(colors, linear, vec2(0.5), 0.0);
        }}"
    );
    let (heights, colors) = (view(TextureFormat::R32Float), view(FORMAT));
    let sampler = gpu().device.create_sampler(&Default::default());
    let resources = [
        ("heights", BindingResource::TextureView(&heights)),
        ("colors", BindingResource::TextureView(&colors)),
        ("linear", BindingResource::Sampler(&sampler)),
    ];
    let attempt = |manifest: &str| dispatch(&wgsl, manifest, "both", &resources);
    assert_cured_by(&["bindings.heights = { filterable = false }"], attempt);
}

#[test]
fn each_kernel_needs_only_the_size_that_it_sees() {
    let wgsl = "
        @group(0) @binding(0) var<storage, read_write> one: u32;
        @group(0) @binding(0) var<storage, read_write> many: array<u32, 64>;
        @compute @workgroup_size(1) fn small() { one = 7u; }
        @compute @workgroup_size(1) fn large() { many[63] = 9u; }";
    let [short, long] = [4, 256]
        .map(|size| buffer(gpu(), BufferUsages::STORAGE | BufferUsages::COPY_SRC, &vec![0; size]));
    let run = |entry, buffer: &wgpu::Buffer| {
        dispatch(wgsl, "", entry, &[("one", buffer.as_entire_binding())])
    };
    assert_eq!(
        [run("small", &short), run("small", &long), run("large", &long)],
        [Ok(()), Ok(()), Ok(())]
    );
    assert_eq!([gpu().read_buffer(&short)[0], gpu().read_buffer(&long)[252]], [7, 9]);
    assert_says(run("large", &short).unwrap_err(), &["needs 256 bytes, and is given 4"]);
}

#[test]
fn what_only_other_variants_or_kernels_need_is_cured_by_keeping_them_apart() {
    let small = buffer(gpu(), BufferUsages::STORAGE, &[0; 4]);
    let attempt = |code: &'static str| {
        let small = small.clone();
        move |cure: &str| {
            let wgsl = format!(
                "@group(0) @binding(0) var<storage, read_write> out: array<u32, #{{LEN}}>;
                @group(0) @binding(1) var<storage, read_write> extra: u32;
                @compute @workgroup_size(1) fn main() {{ out[0] = 1u;\n{code} }}"
            );
            let len = if code.is_empty() { "[1, 8]" } else { "[1]" };
            let manifest =
                format!("features = {{ A = {{}}, B = {{}}, LEN.values = {len} }}\n{cure}");
            dispatch(&wgsl, &manifest, "main", &[("out", small.as_entire_binding())])
        }
    };
    assert_cured_by(&[r#"split = { 0 = ["LEN"] }"#], attempt(""));
    assert_cured_by(&[r#"split = { 0 = ["B"] }"#], attempt("#if B\nextra = 1u;\n#endif\n"));
    let kernel = "} @compute @workgroup_size(1) fn other() { extra = 1u;";
    assert_cured_by(&["layout_per_entry = true"], attempt(kernel));
    let both = "#if A\nextra = 2u;\n#endif\n} @compute @workgroup_size(1) fn other() { extra = 1u;";
    assert_cured_by(&["layout_per_entry = true", r#"split = { 0 = ["A"] }"#], attempt(both));
}

#[test]
fn kernels_that_fit_only_apart_say_so() {
    let kernel = |name: &str, slots: std::ops::Range<u32>| {
        let declare = |at| format!("@group(0) @binding({at}) var<storage> s{at}: u32;");
        let declared = String::from_iter(slots.clone().map(declare));
        let used = String::from_iter(slots.map(|at| format!("_ = s{at};")));
        format!("{declared} @compute @workgroup_size(1) fn {name}() {{ {used} }}")
    };
    let wgsl = kernel("few", 0..1) + &kernel("many", 1..9);
    let storage = buffer(gpu(), BufferUsages::STORAGE, &[0; 4]);
    let attempt = |cure: &str| dispatch(&wgsl, cure, "few", &[("s0", storage.as_entire_binding())]);
    assert_cured_by(&["layout_per_entry = true"], attempt);
    let pipelines =
        waiting(gpu()).compute(&shader_of(&wgsl, ""), ComputeState::default().with_entry("few"));
    assert_says(
        pipelines.get(Default::default()).unwrap_err(),
        &["needs 9", "`layout_per_entry = true`"],
    );
}
