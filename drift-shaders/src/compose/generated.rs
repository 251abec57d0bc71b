//! The module through which a shader reads its `override` and `dynamic` features.

use crate::limits;
use crate::manifest::ShaderSpec;
use crate::syntax::GENERATED_MODULE;
use drift_types::table::{Feature, Values};
use std::fmt::Write;

/// The group of the stand-in's uniform until the shader's own groups are known.
pub(crate) const STAND_IN_PLACEHOLDER: u32 = limits::BIND_GROUPS;

pub(super) fn override_read(feature: &Feature) -> String {
    format!("{GENERATED_MODULE}::{}", feature.name)
}

pub(super) fn stand_in_read(feature: &Feature) -> String {
    format!("{GENERATED_MODULE}::read_{}()", feature.name)
}

/// A dynamic feature is read by a call, straight from the uniform: a browser then knows that a
/// branch on it is uniform, which it would not if the bits were kept in a variable.
pub(crate) fn generated_module(shader: &ShaderSpec) -> String {
    let mut text = String::new();
    let bits = match &shader.dynamic_bits {
        Some(function) => format!("{}()", function.value),
        None => {
            let place = format!("@group({STAND_IN_PLACEHOLDER}) @binding(0)");
            _ = writeln!(text, "{place} var<uniform> stand_in_bits: vec4<u32>;");
            "stand_in_bits.x".into()
        }
    };
    let mut shift = 0;
    for Feature { name, values, is_override, dynamic, .. } in
        shader.features.iter().map(|s| &s.feature)
    {
        let (ty, default) = match values {
            Values::Flag => ("bool", "false".into()),
            _ => ("u32", format!("{}u", values.shader_value(0))),
        };
        if *is_override {
            _ = writeln!(text, "override {name}: {ty} = {default};");
        }
        if !dynamic {
            continue;
        }
        let width = values.count().next_power_of_two().ilog2();
        let index = format!("(({bits} >> {}u) & {}u)", shift % u32::BITS, (1u32 << width) - 1);
        let value = match values {
            Values::Flag => format!("{index} != 0u"),
            Values::Named(_) => index,
            Values::Numbers(numbers) => {
                let list: Vec<_> = numbers.iter().map(|number| format!("{number}u")).collect();
                format!("array<u32, {}>({})[{index}]", list.len(), list.join(", "))
            }
        };
        _ = writeln!(text, "fn read_{name}() -> {ty} {{ return {value}; }}");
        shift += width;
    }
    text
}
