//! Files that releases have written, which every later release must open. Never regenerate them.

#[path = "../fixtures/format-2/shaders.rs"]
mod format_2;
#[path = "../fixtures/format-3/shaders.rs"]
mod format_3;
#[path = "../fixtures/format-3/library/shaders.rs"]
mod library;
#[path = "../fixtures/0.1/shaders.rs"]
mod old;

use crate::canvas::*;
use crate::support::{Gpu, gpu};
use drift_runtime::{
    ComputeState, Error, Group, Key, Policy, Shader, Source, StorageBuffer, TypedKey,
    UniformBuffer, Usage, Variant,
};
use drift_types::glam::{UVec4, Vec2};
use drift_types::{DispatchIndirectArgs, GpuType};
use format_2::{FillGroup0, FillKey, Mode, SumGroup0, SumKey, SumStep};
use format_3::{LateMapApply, LateMapGroup0, LateMapKey, MapApply, MapGroup0, MapKey};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

#[test]
fn the_table_rust_and_usage_file_of_release_0_1_still_draw() {
    let compiler = stepping(gpu());
    let mut canvas = Canvas::new(gpu(), &compiler);
    let paint = compiler.render(&old::PAINT, paint_state().with_name("old opaque"));
    let replay =
        compiler.replay(&include_str!("../fixtures/0.1/usage.txt").parse::<Usage>().unwrap());
    assert_eq!((replay.warmup.wait().compiled, replay.skipped), (4, Vec::new()));

    let key = old::PaintKey::new()
        .with_shade(old::Shade::Table)
        .with_tinted(true)
        .with_steps(old::PaintSteps::N2);
    let frame = old::FrameGroup {
        view: canvas.view.as_entire_buffer_binding(),
        shades: Some(canvas.shades.as_entire_buffer_binding()),
    };
    let material =
        old::PaintGroup1 { tint: canvas.tint.as_entire_buffer_binding(), picture: &canvas.picture };
    canvas.groups =
        [compiler.bind_group(&frame), paint.bind_group(key, &material)].map(Result::unwrap);
    for (key, source) in [(key, Source::Variant), (key.with_inverted(true), Source::StandIn)] {
        let pick = paint.get(key).unwrap().ready().unwrap();
        assert_eq!(pick.source(), source);
        assert_color(canvas.draw(pick), expected(key.to_string().parse().unwrap()));
    }
}

/// Runs one invocation of `key`'s variant, or under `Policy::AlwaysStandIn` of its stand-in.
fn run<K: Key>(shader: &Shader<K>, key: K, policy: Policy, groups: &[&dyn Group]) {
    let compiler = waiting(gpu());
    compiler.set_policy(policy);
    let kernel = compiler.compute(shader, ComputeState::default()).kernel(key, groups).unwrap();
    kernel.run(&gpu().queue, 1).unwrap();
}

#[test]
fn a_table_of_format_2_still_composes_and_computes_every_key() {
    let Gpu { device, queue, .. } = gpu();
    let out = StorageBuffer::new(device, &0u32).unwrap();
    let uniform = UniformBuffer::new(device, &UVec4::splat(20)).unwrap();
    let stored = StorageBuffer::new(device, &UVec4::splat(40)).unwrap();
    let biased = SumKey::new().with_biased(true);
    // The base is 1000, a replacement triples the step, and an override adds 100 to a bias.
    for (key, group, sum) in [
        (SumKey::new(), SumGroup0::of(&out), 1003),
        (SumKey::new().with_step(SumStep::N2), SumGroup0::of(&out), 1006),
        (biased, SumGroup0::of(&out).with_bias(&uniform), 1123),
        (biased.with_stored(true), SumGroup0::of(&out).with_bias(&stored), 1143),
    ] {
        for policy in [Policy::Wait, Policy::AlwaysStandIn] {
            for (key, expected) in [(key, sum), (key.with_doubled(true), sum * 2)] {
                run(&format_2::SUM, key, policy, &[&group]);
                assert_eq!(out.read(queue).wait(), Ok(expected), "{key} under {policy:?}");
            }
        }
    }
    let forbidden = SumKey::new().with_stored(true).variant().unwrap_err();
    assert_says(forbidden, &["only the bias can be stored"]);
    assert!(matches!(format_2::SUM.keys(), Err(Error::Unlisted { .. })));
    // This key does not read the override, and keeps it so that a state can set it for all.
    assert!(SumKey::new().variant().unwrap().overrides().any(|kept| kept.name == "extra"));

    // A listed shader shares the table.
    let loud = FillKey::new().with_mode(Mode::Loud).with_high(true);
    run(&format_2::FILL, loud, Policy::Wait, &[&FillGroup0::of(&out)]);
    assert_eq!(out.read(queue).wait(), Ok(9));
}

/// What `key` makes of `values`. The shader passes over the first and the last of four.
fn mapped<K: Key, T: GpuType>(shader: &Shader<K>, key: K, values: [T; 4]) -> Vec<T> {
    let Gpu { device, queue, .. } = gpu();
    let values = StorageBuffer::from_slice(device, &values).unwrap();
    let counts = StorageBuffer::new(device, &DispatchIndirectArgs { x: 3, y: 1, z: 1 }).unwrap();
    let offset = UniformBuffer::new(device, &UVec4::ONE).unwrap();
    let inputs = format_3::MoreInputsGroup::of(library::InputsGroup::of(&counts), &offset);
    let (listed, late) = (MapGroup0::of(&values), LateMapGroup0::of(&values));
    let own: &dyn Group = if shader.name() == "map" { &listed } else { &late };
    run(shader, key, Policy::Wait, &[own, &inputs]);
    values.read(queue, ..).wait().unwrap()
}

#[test]
fn a_table_of_format_3_still_takes_types_and_functions() {
    use format_3::{Finish, LATE_MAP, MAP};
    // A value goes through `APPLY` and then `FINISH`, and gains the library's define of 16.
    let (numbers, vectors) = ([1u32, 2, 3, 4], [Vec2::new(-3.0, 0.5); 4]);
    let square = MapKey::new().with_apply(MapApply::Square);
    assert_eq!(mapped(&MAP, MapKey::new(), numbers), [1, 20, 21, 4]);
    assert_eq!(mapped(&MAP, square, numbers), [1, 21, 26, 4]);
    let absolute = MapKey::new().with_element_of::<Vec2>().with_finish(Finish::Abs);
    assert_eq!(mapped(&MAP, absolute, vectors)[1], Vec2::new(18.0, 17.5));

    // The first is composed now, and the second is prebuilt.
    let late: LateMapKey = square.convert().unwrap();
    assert_eq!(late.apply(), LateMapApply::Square);
    assert_eq!(mapped(&LATE_MAP, late, numbers), [1, 21, 26, 4]);
    assert_eq!(
        mapped(&LATE_MAP, late.with_element_of::<Vec2>(), vectors)[1],
        Vec2::new(26.0, 17.25)
    );
}

#[test]
fn a_table_of_format_3_still_leads_to_its_sources() {
    let written_at = |variant: &Variant, code: &str| {
        let line = variant.wgsl().lines().position(|line| line.contains(code)).unwrap() + 1;
        variant.source_map().unwrap().locate(line as u32, 1).unwrap().to_string()
    };
    let late = LateMapKey::new().with_apply(LateMapApply::Square);
    let listed = MapKey::new().with_apply(MapApply::Square);
    for variant in [listed.variant(), late.variant(), late.with_element_of::<Vec2>().variant()] {
        let variant = variant.unwrap();
        assert_eq!(written_at(&variant, "value * value"), "ops.wgsl:6");
        assert_eq!(written_at(&variant, "values[at] ="), "map.wgsl:9");
        assert_eq!(written_at(&variant, "var<storage> "), "../library/sources/inputs.wgsl:3");
    }
}

#[test]
fn the_tables_have_their_formats_and_hold_their_prebuilt_keys_whole() {
    for (version, name, prebuilt, composed) in [
        (2u32, "sum", "BIASED,DOUBLED", "default"),
        (3, "late_map", "ELEMENT=vec2f,APPLY=square", "APPLY=square"),
    ] {
        let bytes = std::fs::read(format!("{FIXTURES}/format-{version}/shaders.drift")).unwrap();
        assert_eq!(bytes[8..12], version.to_le_bytes());
        let table = drift_types::table::Table::from_bytes(&bytes).unwrap();
        let shader = table.shader(name).unwrap();
        let must_compose = |key| shader.must_compose(shader.features.parse(key).unwrap());
        assert_eq!([prebuilt, composed].map(must_compose), [false, true]);
    }
}

#[test]
fn the_manifests_usage_files_and_records_file_still_build_to_the_same_keys() {
    for folder in ["format-2", "format-3", "format-3/library"] {
        let build = drift_shaders::Build::new().manifest(format!("{FIXTURES}/{folder}/sources"));
        let built = build.compile().unwrap();
        assert!(built.warnings().is_empty(), "{:?}", built.warnings());
        let frozen = std::fs::read(format!("{FIXTURES}/{folder}/shaders.drift")).unwrap();
        let [now, then] = [built.table_bytes(), &frozen].map(|bytes| {
            let table = drift_types::table::Table::from_bytes(bytes).unwrap();
            let keys = Vec::from_iter(table.shaders.iter().map(|s| s.variants.keys.clone()));
            (table.key_fingerprint(), keys)
        });
        assert_eq!(now, then, "{folder}");
    }
}
