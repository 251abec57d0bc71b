//! The rules that need types or the values of constants, which naga's IR has.

use super::aliases::{Aliases, for_each_statement};
use super::arguments::Arguments;
use crate::check::module::Lowered;
use drift_compose::base::Fault;
use drift_compose::link::LinkedDecl;
use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, ArraySize, Handle, Module, ShaderStage, Span, Statement, Type, TypeInner,
};
use std::sync::Arc;

/// Browsers refuse an array of this length outside a buffer's memory.
const TOO_LONG: u32 = 1 << 16;

/// What a browser refuses in a module that naga accepts, with the declaration of each fault.
pub(in crate::check) fn lowered_faults<'a>(
    lowered: &Lowered<'a>,
    info: &ModuleInfo,
) -> Vec<(&'a Arc<LinkedDecl>, Fault)> {
    let Lowered { source, module, .. } = lowered;
    let mut faults = Vec::new();
    let mut add = |owner: Option<&str>, found: Vec<(Span, String)>| {
        let Some(decl) = source.decl_named(owner).filter(|_| !found.is_empty()) else { return };
        for (span, what) in found {
            let own = source.locate(span).filter(|&at| decl.declaration.span().contains(at));
            let message = format!("browsers refuse {}", source.in_authors_words(&what));
            faults.push((decl, Fault::at(own.unwrap_or(decl.name_span()), message)));
        }
    };

    for (_, variable) in module.global_variables.iter() {
        let found = variable_fault(module, variable.space, variable.ty);
        add(variable.name.as_deref(), Vec::from_iter(found.map(|what| (Span::UNDEFINED, what))));
    }
    let mut aliases = Aliases::new(module);
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entry_points = module.entry_points.iter().enumerate();
    let entry_points = entry_points.map(|(at, entry)| (entry, info.get_entry_point(at)));
    for (function, info) in functions.chain(entry_points.clone().map(|(e, i)| (&e.function, i))) {
        let arguments = Arguments { module, function, info };
        let mut found = arguments.faults();
        found.extend(aliases.faults_of_next(function));
        found.extend(local_faults(&arguments, &source.text));
        add(function.name.as_deref(), found);
    }
    let shared = module.global_variables.iter().filter(|(_, v)| v.space == AddressSpace::WorkGroup);
    let shared = Vec::from_iter(shared);
    for (entry, info) in entry_points.filter(|(entry, _)| entry.stage != ShaderStage::Compute) {
        let found = shared.iter().find(|(handle, _)| !info[*handle].is_empty());
        let found = found.and_then(|(_, variable)| variable.name.as_deref());
        let found = found.map(|name| format!("the workgroup variable `{name}` in this stage"));
        add(Some(&entry.name), Vec::from_iter(found.map(|what| (Span::UNDEFINED, what))));
    }
    faults
}

fn variable_fault(module: &Module, space: AddressSpace, ty: Handle<Type>) -> Option<String> {
    let has = |test| holds(module, ty, test);
    match space {
        AddressSpace::Storage { access } if !access.contains(naga::StorageAccess::STORE) => {
            has(|ty| matches!(ty, TypeInner::Atomic(_)))
                .then(|| "an atomic in storage that is not `read_write`".into())
        }
        AddressSpace::Function | AddressSpace::Private => has(|ty| {
            matches!(ty, TypeInner::Array { size: ArraySize::Constant(n), .. } if n.get() >= TOO_LONG)
        })
        .then(|| format!("an array of {TOO_LONG} elements or more outside a buffer")),
        _ => None,
    }
}

/// Whether `test` holds of a type or of a part of it.
fn holds(module: &Module, ty: Handle<Type>, test: fn(&TypeInner) -> bool) -> bool {
    let (mut open, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
    while let Some(ty) = open.pop() {
        match &module.types[ty].inner {
            inner if test(inner) => return true,
            TypeInner::Array { base, .. } => open.push(*base),
            TypeInner::Struct { members, .. } => {
                open.extend(members.iter().map(|member| member.ty).filter(|&ty| seen.insert(ty)));
            }
            _ => {}
        }
    }
    false
}

fn local_faults(arguments: &Arguments<'_>, text: &str) -> Vec<(Span, String)> {
    let Arguments { module, function, info } = *arguments;
    let locals = &function.local_variables;
    let mut found = Vec::from_iter(locals.iter().filter_map(|(handle, local)| {
        Some((locals.get_span(handle), variable_fault(module, AddressSpace::Function, local.ty)?))
    }));
    for_each_statement(&function.body, &mut |statement, span| {
        let written = span.to_range().and_then(|range| text.get(range.start..)).unwrap_or_default();
        // `atomicStore` and an assignment are one statement in the IR.
        if let Statement::Store { pointer, .. } = *statement
            && info[pointer].ty.inner_with(&module.types).is_atomic_pointer(&module.types)
            && !written.starts_with("atomicStore")
        {
            found.push((span, "an assignment to an atomic; use `atomicStore`".into()));
        }
        found.extend(arguments.subgroup_fault(statement, written).map(|what| (span, what.into())));
    });
    found
}
