//! Reflects each declaration of a valid [`CheckModule`].

use super::module::{CheckModule, Lowered, as_written};
use drift_compose::base::{Digest, Fault};
use drift_compose::front::DeclarationKind;
use drift_compose::link::LinkedDecl;
use drift_compose::reflect::{Reflection, Reflector};
use naga::valid::{Capabilities, ModuleInfo};
use std::sync::Arc;

/// Reflections, each with the [`LinkedDecl::content`] of its declaration.
pub(super) type Reflections = Vec<(Digest, Arc<Reflection>)>;

/// `requires` gives the capabilities of an entry point.
pub(super) fn reflect(
    lowered: &Lowered<'_>,
    info: &ModuleInfo,
    requires: impl Fn(&Arc<LinkedDecl>) -> Capabilities,
) -> Result<Reflections, Fault> {
    let Lowered { source, module, bindings, ids } = lowered;
    let module_of = |name: &str| {
        source.decl_named(Some(name)).map(|decl| decl.module.to_string()).unwrap_or_default()
    };
    let reflector =
        Reflector { module, info, bindings, as_written: &as_written, module_of: &module_of };
    let nothing = Arc::new(Reflection::Nothing);
    let mut all = Vec::from_iter(source.decls().map(|decl| (decl.content, nothing.clone())));
    let mut set = |name: Option<&str>,
                   find: &dyn Fn(&Arc<LinkedDecl>) -> Result<Reflection, Fault>| {
        if let Some((number, decl)) = CheckModule::number_of(name).zip(source.decl_named(name)) {
            all[number].1 = Arc::new(find(decl)?);
        }
        Ok(())
    };
    for ((_, variable), place) in module.global_variables.iter().zip(bindings) {
        let Some(place) = place else { continue };
        set(variable.name.as_deref(), &|decl| {
            let message = "drift cannot bind this: it is no kind of resource that wgpu has";
            reflector.binding(variable, place).ok_or_else(|| Fault::at(decl.name_span(), message))
        })?;
    }
    for ((_, constant), &id) in module.overrides.iter().zip(ids) {
        set(constant.name.as_deref(), &|_| Ok(reflector.pipeline_override(constant, id)))?;
    }
    for (index, entry_point) in module.entry_points.iter().enumerate() {
        set(Some(&entry_point.name), &|decl| match decl.kind() {
            DeclarationKind::EntryPoint(stage) => {
                let requires = requires(decl);
                source.guard(|| reflector.entry_point(index, stage, requires))
            }
            _ => Ok(Reflection::Nothing),
        })?;
    }
    Ok(all)
}
