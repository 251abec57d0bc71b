//! A module for each shader, with the names of its entry points and overrides.

use super::file::{File, ITEM, emit};
use super::names::{Scope, code, quote, shouty, snake};
use drift_types::order;
use drift_types::reflect::{EntryPoint, WorkgroupAxis};
use drift_types::table::Shader;
use rustc_hash::FxHashMap;

impl File<'_> {
    pub(super) fn constants(&mut self, shader: &Shader) -> Result<(), String> {
        let (table, module) = (self.input.table, module_name(shader));
        self.types.claim(&module, format!("the shader `{}`", shader.name))?;
        let mut entry_points = FxHashMap::<&str, Vec<&EntryPoint>>::default();
        for entry in shader.entries.iter().map(|entry| table.entry_point(entry)) {
            entry_points.entry(&entry.name).or_default().push(entry);
        }
        let entry_points = order::by_key(entry_points);

        let (out, mut scope) = (&mut self.out, Scope::default());
        emit!(out, "\n/// The entry points and overrides of the shader {}.", code(&shader.name));
        emit!(out, "{ITEM}\npub mod {module} {{");
        let constants = Vec::from_iter(
            entry_points.iter().map(|(name, _)| scope.claim_numbered(&shouty(name))),
        );
        for ((name, forms), constant) in entry_points.iter().zip(constants) {
            let stages = order::distinct(forms.iter().map(|entry| entry.stage));
            let stages = Vec::from_iter(stages.iter().map(ToString::to_string)).join(" and ");
            emit!(out, "    /// The {stages} entry point {}.", code(name));
            emit!(out, "    pub const {constant}: &str = {};", quote(name));
            if let Some(size) = fixed_workgroup_size(forms) {
                let constant = scope.claim_numbered(&format!("{constant}_WORKGROUP_SIZE"));
                emit!(out, "    /// The workgroup size of {}.", code(name));
                emit!(out, "    pub const {constant}: [u32; 3] = {size:?};");
            }
        }

        let declared = shader.interfaces.iter().flat_map(|interface| &interface.overrides);
        let names = declared.map(|&index| &table.overrides[index as usize].name);
        let is_plain =
            |name: &&String| !shader.features.feature(name).is_some_and(|f| f.is_override);
        let overrides = order::distinct(names.filter(is_plain));
        if !overrides.is_empty() {
            let mut scope = Scope::default();
            emit!(out, "\n    /// The names that `with_override` takes.\n    pub mod overrides {{");
            for name in overrides {
                let constant = scope.claim_numbered(&shouty(name));
                emit!(out, "        /// The override {}.", code(name));
                emit!(out, "        pub const {constant}: &str = {};", quote(name));
            }
            emit!(out, "    }}");
        }
        emit!(out, "}}");
        Ok(())
    }
}

/// `layouts` is taken, and a module named as a primitive type that the file uses would shadow it.
fn module_name(shader: &Shader) -> String {
    let name = snake(&shader.name);
    let taken = ["layouts", "bool", "i64", "str", "u128", "u32", "usize"];
    if taken.contains(&name.as_str()) { name + "_" } else { name }
}

/// The size that every variant has, whatever its overrides.
fn fixed_workgroup_size(forms: &[&EntryPoint]) -> Option<[u32; 3]> {
    let axes = &forms.first()?.workgroup_size;
    if axes.is_empty() || forms.iter().any(|form| form.workgroup_size != *axes) {
        return None;
    }
    let mut size = [1; 3];
    for (size, axis) in size.iter_mut().zip(axes) {
        let WorkgroupAxis::Fixed(fixed) = *axis else { return None };
        *size = fixed;
    }
    Some(size)
}
