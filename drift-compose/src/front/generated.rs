//! The module through which a shader reads its `override` and `dynamic` features.

use crate::base::limits;
use drift_types::table::{Feature, FeatureSet, Values};
use std::borrow::Cow;
use std::fmt::Write;

/// The first segment of paths into the module that drift generates for a shader. No author can
/// name a module so, since WGSL reserves the prefix.
pub(crate) const GENERATED_MODULE: &str = "__drift";

/// The group of the stand-in's uniform until the shader's own groups are known.
pub const STAND_IN_PLACEHOLDER: u32 = limits::BIND_GROUPS;

/// The value at `index` of an `override` or `dynamic` feature, in WGSL: a `bool` or a `u32`.
pub fn literal(feature: &Feature, index: u32) -> String {
    match feature.values {
        Values::Flag => feature.values.label(index),
        _ => format!("{}u", feature.values.shader_value(index)),
    }
}

pub(super) fn override_read(feature: &Feature) -> String {
    format!("{GENERATED_MODULE}::{}", feature.name)
}

pub(super) fn stand_in_read(feature: &Feature) -> String {
    format!("{GENERATED_MODULE}::read_{}()", feature.name)
}

/// The text of the module for a shader with the features `set`. `dynamic_bits` is the path of the
/// function that supplies a stand-in's bits, if the shader has its own.
///
/// A dynamic feature is read by a call, straight from the uniform: a browser then knows that a
/// branch on it is uniform, which it would not if the bits were kept in a variable.
pub fn generated_module(set: &FeatureSet, dynamic_bits: Option<&str>) -> String {
    let mut text = String::new();
    let bits = match dynamic_bits {
        Some(function) => format!("{function}()"),
        None => {
            let place = format!("@group({STAND_IN_PLACEHOLDER}) @binding(0)");
            _ = writeln!(text, "{place} var<uniform> stand_in_bits: vec4<u32>;");
            "stand_in_bits.x".into()
        }
    };
    let mut shifts = set.dynamic_fields().map(|(_, shift)| shift);
    for feature @ Feature { name, values, .. } in &set.features {
        let ty = if *values == Values::Flag { "bool" } else { "u32" };
        if feature.is_override {
            _ = writeln!(text, "override {name}: {ty} = {};", literal(feature, 0));
        }
        let Some(shift) = feature.dynamic.then(|| shifts.next()).flatten() else { continue };
        let index =
            format!("(({bits} >> {}u) & {}u)", shift % u32::BITS, (1u32 << feature.bits()) - 1);
        let value = match values {
            Values::Flag => format!("{index} != 0u"),
            Values::Named(_) => index,
            Values::Numbers(_) => {
                let list = Vec::from_iter((0..values.count()).map(|at| literal(feature, at)));
                format!("array<u32, {}>({})[{index}]", list.len(), list.join(", "))
            }
        };
        _ = writeln!(text, "fn read_{name}() -> {ty} {{ return {value}; }}");
    }
    text
}

/// Puts the stand-in's uniform in its group.
pub fn with_stand_in_group(wgsl: &str, group: Option<u32>) -> Cow<'_, str> {
    let uniform = |group| format!("@group({group}) @binding(0) var<uniform>");
    match group {
        Some(group) if wgsl.contains("stand_in_bits") => {
            wgsl.replace(&uniform(STAND_IN_PLACEHOLDER), &uniform(group)).into()
        }
        _ => wgsl.into(),
    }
}
