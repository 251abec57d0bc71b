//! Features whose values are types or functions.

use crate::canvas::*;
use crate::kernels::{MAP, MapApply, MapElement, MapGroup0, MapKey};
use crate::project::{Particle, Project, moving};
use crate::support::{Gpu, gpu};
use drift_runtime::{ComputeState, Error, Shader, StorageBuffer, UntypedGroup, UntypedKey};
use drift_types::GpuType;
use drift_types::glam::{IVec2, Vec2};

fn mapped<T: GpuType>(key: MapKey, values: &[T]) -> Result<Vec<T>, Error> {
    let Gpu { device, queue, .. } = gpu();
    let values = StorageBuffer::from_slice(device, values)?;
    let map = waiting(gpu()).compute(&MAP, ComputeState::default());
    map.kernel(key, &[&MapGroup0::of(&values)])?.run(queue, values.len())?;
    values.read(queue, ..).wait()
}

#[test]
fn the_rust_type_selects_the_variant() {
    let twice = MapKey::new().with_apply(MapApply::Twice);
    assert_eq!(mapped(twice.with_element_of::<u32>(), &[3u32]), Ok(vec![6]));
    assert_eq!(mapped(twice.with_element_of::<Vec2>(), &[Vec2::Y]), Ok(vec![Vec2::Y * 2.0]));
    assert_eq!(mapped(twice.with_apply(MapApply::Abs), &[-1.5]), Ok(vec![1.5]));
    assert_eq!(mapped::<f32>(twice, &[]), Ok(vec![]));
    let key = MapKey::new().with_element_of::<Particle>();
    assert_eq!((key.element(), key.to_string()), (MapElement::Particle, "ELEMENT=Particle".into()));
    assert_eq!(mapped(key, &[moving(2.0)]), Ok(vec![moving(2.0)]));
}

#[test]
fn a_buffer_of_one_type_cannot_meet_the_kernel_of_another() {
    let error = mapped(MapKey::new().with_element_of::<u32>(), &[1.0]).unwrap_err();
    assert_says(error, &["`values: array<u32>`", "`f32` in Rust and `u32` in WGSL"]);
}

fn untyped<T: GpuType>(shader: &Shader<UntypedKey>, key: &str, value: T) -> Result<T, Error> {
    let Gpu { device, queue, .. } = gpu();
    let values = StorageBuffer::from_slice(device, &[value])?;
    let group =
        UntypedGroup::new(0).with("values", wgpu::BindingResource::Buffer(values.binding()));
    let pipelines = waiting(gpu()).compute(shader, ComputeState::default());
    pipelines.kernel(shader.parse_key(key)?, &[&group])?.run(queue, 1)?;
    Ok(values.read(queue, ..).wait()?.remove(0))
}

#[test]
fn both_dialects_take_types_and_functions_listed_or_on_demand() {
    let dialects = [
        ("wgsl", "", "#{T}", "#{F}", "#if T == u32\nconst A = 1;\n#endif"),
        ("wesl", "import constants::T;", "T", "constants::F", "@if(T_u32) const A = 1;"),
    ];
    for (end, import, ty, function, condition) in dialects {
        for variants in ["all", "on-demand"] {
            let shader = Project::new(&format!(
                "features.UNLISTED.functions = ['third::f']
                [shaders.main]\nsource = 'main.{end}'\nvariants = '{variants}'
                features.T.types = ['u32', 'f32', 'vec2< i32 >']
                features.F.functions = ['first::f', 'second::f', 'abs']
                -- main.{end}
                {import}\n{condition}
                @group(0) @binding(0) var<storage, read_write> values: array<{ty}>;
                @compute @workgroup_size(1) fn main() {{ values[0] = {}({function}(values[0])); }}
                -- first.{end}
                {import}\nfn f(x: {ty}) -> {ty} {{ return x + {ty}(1); }}
                -- second.{end}
                {import}\nfn f(x: {ty}) -> {ty} {{ return x * x; }}
                -- third.{end}
                {import}\nfn f(x: {ty}) -> {ty} {{ return x + x; }}",
                function.replace('F', "UNLISTED"),
            ))
            .main();
            assert_eq!(untyped(&shader, "", 3u32), Ok(8));
            assert_eq!(untyped(&shader, "T=f32,F=second_f", 1.5), Ok(4.5));
            assert_eq!(untyped(&shader, "T=vec2_i32,F=abs", IVec2::NEG_Y), Ok(IVec2::Y * 2));
            for key in ["F=first_f", "F=second_f", "F=abs"] {
                assert_says(untyped(&shader, key, 1.0).unwrap_err(), &["`values: array<u32>`"]);
            }
        }
    }
}

#[test]
fn a_value_that_is_no_type_or_function_is_refused() {
    for (feature, cause) in [
        ("{ types = ['f32; fn x() {}'] }", "not the name of a type"),
        ("{ functions = ['add<f32>'] }", "not the name of a function"),
        ("{ types = [] }", "at least one value"),
        ("{ types = ['f32', ' f32'] }", "twice"),
        ("{ types = ['f32'], values = [1] }", "only one of"),
        ("{ types = ['f32', 'u32'], dynamic = true }", "a text of its own"),
        ("{ values = ['vec2<f32>'] }", "under `types` or `functions`"),
        ("{ types = ['f32', 'nowhere::Thing'] }", "T is Thing"),
    ] {
        let wgsl = "@compute @workgroup_size(1) fn main() { var x: #{T}; }";
        assert_says(try_build(wgsl, "", &format!("features.T = {feature}")).unwrap_err(), &[cause]);
    }
}

#[test]
#[should_panic = "`Particle` names several `types` of the feature `T`"]
fn a_name_that_two_types_share_selects_neither() {
    // Generated keys call this in a constant, where the panic stops the compile.
    drift_types::__private::index_of_type("T", &Particle::TYPE, &["Particle", "f32", "Particle"]);
}
