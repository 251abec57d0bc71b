//! Names. `tests/runtime` compiles and runs generated Rust.

use super::{Input, names, rust};
use drift_types::table::{Feature, FeatureSet, NamedGroup, Shader, Table, Values};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

fn shader(name: &str, features: &[(&str, &[&str])]) -> Shader {
    let feature = |(&(name, values), shift): (&(&str, &[&str]), u8)| Feature {
        name: name.into(),
        values: match values {
            [] => Values::Flag,
            _ => Values::Named(values.iter().map(|&value| value.into()).collect()),
        },
        shift,
        is_override: false,
        dynamic: false,
        optional: false,
        shared: true,
        meanings: None,
    };
    let features = features.iter().zip((0..).step_by(2)).map(feature).collect();
    Shader {
        name: name.into(),
        features: FeatureSet { features, rules: Vec::new() },
        ..Shader::default()
    }
}

fn generate(table: &Table, from_library: &[&str]) -> Result<String, String> {
    let libraries = from_library.iter().map(|&name| (name.to_owned(), "lit::shaders".to_owned()));
    let libraries = &FxHashMap::from_iter(libraries);
    rust(&Input {
        table,
        structs: &[],
        buffers: &BTreeMap::new(),
        uses_wgpu: true,
        records: "",
        records_module: "records",
        library_records: &[],
        fixed: &FxHashMap::default(),
        library_features: libraries,
        library_groups: libraries,
        base_groups: &FxHashMap::default(),
        library_keys: &[],
    })
}

#[test]
fn any_name_becomes_an_identifier() {
    let all = |name| [names::snake(name), names::shouty(name), names::camel(name)];
    assert_eq!(all("MOVING_SUN"), ["moving_sun", "MOVING_SUN", "MovingSun"]);
    assert_eq!(all("type"), ["type_", "TYPE", "Type"]);
    assert_eq!(all("SELF"), ["self_", "SELF", "Self_"]);
    assert_eq!(all("2d-blur"), ["n2d_blur", "N2D_BLUR", "N2dBlur"]);
    assert_eq!(all("été"), ["ue9_t_ue9", "UE9_T_UE9", "Ue9TUe9"]);
    assert_eq!(all("_"), ["n", "N", "N"]);
}

#[test]
fn a_shader_may_have_the_name_of_a_generated_item() {
    let shaders = vec![shader("layouts", &[]), shader("table", &[])];
    let text = generate(&Table { shaders, ..Table::default() }, &[]).unwrap();
    assert!(text.contains("pub static TABLE_:") && text.contains("pub mod layouts_ {"));
}

#[test]
fn names_that_collide_in_rust_are_both_named() {
    let error = |shaders| generate(&Table { shaders, ..Table::default() }, &[]).unwrap_err();
    assert_eq!(
        error(vec![shader("sky-box", &[]), shader("sky_box", &[])]),
        "the shader `sky-box` and the shader `sky_box` are both `SKY_BOX` in Rust; rename one"
    );
    assert_eq!(
        error(vec![shader("a", &[("FOG", &[]), ("WITH_FOG", &[])])]),
        "the feature `FOG` of `a` and the feature `WITH_FOG` of `a` are both `with_fog` in Rust; rename one"
    );
    assert_eq!(
        error(vec![shader("a", &[("MODE", &["LOW", "low"])])]),
        "the value `LOW` of `MODE` and the value `low` of `MODE` are both `Low` in Rust; rename one"
    );
}

#[test]
fn what_comes_from_a_library_is_re_exported_and_fitted_with_it() {
    let pass = NamedGroup {
        name: "pass".into(),
        index: 0,
        features: FeatureSet::default(),
        forms: Vec::new(),
    };
    let shaders = vec![shader("water", &[("SHADOWS", &["OFF", "MAP"])])];
    let table = Table { shaders, groups: vec![pass], ..Table::default() };

    let own = generate(&table, &[]).unwrap();
    assert!(own.contains("pub enum Shadows") && own.contains("pub struct PassGroup"));
    let shared = generate(&table, &["SHADOWS", "pass"]).unwrap();
    assert!(!shared.contains("pub enum Shadows") && !shared.contains("pub struct PassGroup"));
    for text in [
        "use ::lit::shaders::Shadows;",
        "use ::lit::shaders::PassGroup;",
        "&[&::lit::shaders::TABLE]",
    ] {
        assert!(shared.contains(text), "{text} is missing from\n{shared}");
    }
}
