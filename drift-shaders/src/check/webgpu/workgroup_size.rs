//! The sizes of a workgroup must have one type.

use crate::check::module::CheckModule;
use drift_compose::base::Fault;
use drift_compose::link::{Directives, LinkedDecl};
use std::sync::Arc;

/// naga's IR keeps only the sizes' values, so this asks it whether one array can hold them.
pub(in crate::check) fn mixed_workgroup_size(
    directives: &Directives,
    decl: &Arc<LinkedDecl>,
) -> Option<Fault> {
    let tree = &decl.declaration.tree;
    let attribute = tree.attribute(decl.declaration.node(), "workgroup_size")?;
    let is_untyped = |at| tree.text(at) == "," || tree.text(at).parse::<u32>().is_ok();
    if (attribute.range.start + 3..attribute.range.end - 1).all(is_untyped) {
        return None;
    }
    let mut probe = CheckModule::alone(directives, decl)?;
    let (_, sizes) = probe.text.split_once("@workgroup_size")?;
    let mut depth = 0;
    let end = sizes.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    probe.text += &format!("fn workgroup_size_probe() {{ _ = array{}; }}", &sizes[..=end]);
    let message = "browsers refuse a `@workgroup_size` that mixes `i32` and `u32`";
    probe.fault().map(|_| Fault::at(tree.span(attribute), message))
}
