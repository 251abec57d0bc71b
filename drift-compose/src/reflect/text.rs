//! Validates and reflects one whole text, as a program must that composes it while it runs.

use super::needs::least_capabilities;
use super::reflection::Reflection;
use super::reflector::Reflector;
use crate::base::{Fault, FaultKind, Span};
use crate::front::DeclarationKind;
use crate::link::{ComposedShader, LinkedDecl, reach};
use crate::syntax::words::replace_words;
use drift_types::order;
use drift_types::reflect::{Binding, EntryPoint, Override};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rustc_hash::FxHashMap;
use std::error::Error;
use std::sync::Arc;

/// What a pipeline must know of a text.
#[derive(Default)]
pub struct Interface {
    /// The entry points, each with the bindings that it reaches, by group and binding.
    pub entries: Vec<(EntryPoint, Vec<Binding>)>,
    /// The overrides.
    pub overrides: Vec<Override>,
}

/// The interface of `text`, whose names must all lead somewhere and whose WGSL is `wgsl`, or the
/// first fault that naga finds in it. With `is_exact` false, nothing is learnt of capabilities.
pub fn reflect_text(text: &ComposedShader, wgsl: &str, is_exact: bool) -> Result<Interface, Fault> {
    let by_name = FxHashMap::from_iter(text.decls.iter().map(|decl| (decl.name.as_str(), decl)));
    let as_written = |message: &str| {
        replace_words(message, &|word| by_name.get(word).map(|decl| decl.written_name()))
    };
    let refuse = |message: &str, at: Option<naga::Span>| Fault {
        span: at.and_then(|at| locate(text, at)),
        ..Fault::new(FaultKind::Invalid(as_written(message)))
    };
    let module = naga::front::wgsl::parse_str(wgsl)
        .map_err(|error| refuse(error.message(), error.labels().next().map(|(at, _)| at)))?;
    let validate =
        |capabilities| Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    let (info, is_plain) = match validate(Capabilities::empty()) {
        Ok(info) => (info, true),
        Err(_) => {
            let info = validate(Capabilities::all()).map_err(|error| {
                let causes =
                    std::iter::successors(Some(error.as_inner() as &dyn Error), |&e| e.source());
                let cause = causes.last().map(ToString::to_string).unwrap_or_default();
                refuse(&cause, error.spans().last().map(|(at, _)| *at))
            })?;
            (info, false)
        }
    };
    let requires = match is_plain || !is_exact {
        true => Capabilities::empty(),
        false => least_capabilities(Capabilities::empty(), |fewer| validate(fewer).is_ok()),
    };
    Ok(interface(text, (&module, &info), &as_written, requires))
}

fn interface(
    text: &ComposedShader,
    (module, info): (&naga::Module, &ModuleInfo),
    as_written: &dyn Fn(&str) -> String,
    requires: Capabilities,
) -> Interface {
    let bindings = Vec::from_iter(module.global_variables.iter().map(|(_, v)| v.binding));
    let module_of = |_: &str| String::new();
    let reflector =
        Reflector { module, info, bindings: &bindings, as_written, module_of: &module_of };
    let bound = module.global_variables.iter().filter_map(|(_, variable)| {
        match reflector.binding(variable, variable.binding.as_ref()?)? {
            Reflection::Binding { binding, .. } => Some((variable.name.as_deref()?, binding)),
            _ => None,
        }
    });
    let bound = FxHashMap::from_iter(bound);
    let entry = |decl: &Arc<LinkedDecl>| {
        let DeclarationKind::EntryPoint(stage) = decl.kind() else { return None };
        let index = module.entry_points.iter().position(|entry| entry.name == decl.name)?;
        let Reflection::EntryPoint { entry_point, .. } =
            reflector.entry_point(index, stage, requires)
        else {
            return None;
        };
        let used = reach([decl], false).into_iter().filter_map(|d| bound.get(d.name.as_str()));
        let mut used = Vec::from_iter(used.cloned());
        order::sort(&mut used);
        Some((entry_point, used))
    };
    let overrides = module.overrides.iter().filter(|(_, constant)| constant.name.is_some());
    let overrides = overrides.filter_map(|(_, o)| match reflector.pipeline_override(o, o.id) {
        Reflection::Override(found) => Some(found),
        _ => None,
    });
    Interface {
        entries: text.entry_points().filter_map(entry).collect(),
        overrides: overrides.collect(),
    }
}

/// Where a part of a text's WGSL was written.
fn locate(text: &ComposedShader, at: naga::Span) -> Option<Span> {
    let (range, mut start) = (at.to_range()?, 0);
    for line in &text.emitted.directives.lines {
        start += line.text.len() + 1;
        if range.start < start {
            return Some(line.span());
        }
    }
    for decl in &text.decls {
        let end = start + decl.text().len() + 1;
        if range.start < end {
            return Some(
                decl.declaration.locate(&decl.fill(), range.start - start..range.end - start),
            );
        }
        start = end;
    }
    None
}
