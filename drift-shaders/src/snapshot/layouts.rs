//! The pages that the host depends on: features, bindings and the layouts of records.

use super::code::{Population, by_population};
use crate::variants::Space;
use drift_compose::reflect::{StructLayout, TypeLayout};
use drift_types::reflect::{Binding, Stage};
use drift_types::table::{Entry, FeatureSet, Group, NamedGroup, Shader, Table};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

pub(super) fn features(set: &FeatureSet, page: &mut String) {
    for feature in &set.features {
        let values: Vec<_> =
            (0..feature.values.count()).map(|at| feature.values.label(at)).collect();
        let traits = [
            (feature.is_override, "; override"),
            (feature.dynamic, "; dynamic"),
            (feature.optional, "; optional"),
            (feature.shared, "; shared"),
        ];
        let traits: String =
            traits.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
        _ = writeln!(page, "feature {}: {}{traits}", feature.name, values.join(", "));
        if let Some(meanings) = &feature.meanings {
            _ = writeln!(page, "  which stand for: {}", meanings.wgsl.join("; "));
        }
    }
    for rule in &set.rules {
        _ = writeln!(page, "require {}", rule.require);
    }
}

pub(super) fn binding(binding: &Binding, page: &mut String) {
    let Binding { binding: slot, name, wgsl_type, resource, count, stated_visibility, .. } =
        binding;
    _ = writeln!(page, "  @binding({slot}) {name}: {wgsl_type}\n    {resource:?}");
    if let Some(count) = count {
        _ = writeln!(page, "    count: {count}");
    }
    let stages: Vec<_> = stated_visibility.iter().map(|stage| stage.to_string()).collect();
    if !stages.is_empty() {
        _ = writeln!(page, "    visible to: {}", stages.join(", "));
    }
}

pub(super) fn shader(table: &Table, shader: &Shader) -> String {
    let (variants, stand_ins) = (shader.variants.keys.len(), shader.stand_ins.keys.len());
    let mut page = format!("variants: {variants}\nstand-ins: {stand_ins}\n");
    features(&shader.features, &mut page);
    let populations = Population::of(shader);
    let when = |is_chosen: &dyn Fn(&Entry) -> bool| {
        let has: Vec<_> =
            (0..shader.texts.len() as u32).map(|t| shader.entries_of(t).any(is_chosen)).collect();
        by_population(
            populations.iter().map(|p| (p, p.condition(|at| Some(has[p.texts[at] as usize])))),
        )
    };

    let entry_points = || shader.entries.iter().map(|entry| table.entry_point(entry));
    for flag in BTreeSet::from_iter(entry_points().flat_map(|entry| &entry.requires)) {
        _ = writeln!(
            page,
            "needs {flag} in {}",
            when(&|entry| table.entry_point(entry).requires.contains(flag))
        );
    }
    if shader.layout_per_entry {
        page += "each entry point has layouts of its own\n";
    }
    let used = shader.entries.iter().flat_map(|entry| &entry.bindings);
    let used: BTreeMap<_, _> = used.map(|&at| (&table.bindings[at as usize], at)).collect();
    for (index, group) in (0..).zip(&shader.groups) {
        _ = write!(page, "\n@group({index})");
        let split = match group {
            Group::Named(named) => {
                _ = writeln!(page, " is `{}`", table.groups[*named as usize].name);
                continue;
            }
            Group::Own { split } => {
                split.iter().map(|&at| &shader.features.features[at as usize].name)
            }
        };
        page.extend(split.map(|name| format!(", split by {name}")).chain(["\n".into()]));
        for (declared, at) in used.iter().filter(|(binding, _)| binding.group == index) {
            binding(declared, &mut page);
            for &stage in Stage::ALL {
                let users = when(&|entry| {
                    table.entry_point(entry).stage == stage && entry.bindings.contains(at)
                });
                page.extend((!users.is_empty()).then(|| format!("    {stage} stage of {users}\n")));
            }
        }
    }
    page.extend(
        shader.stand_in_group.map(|index| format!("\n@group({index}) is the stand-in's\n")),
    );
    page
}

pub(super) fn group(table: &Table, group: &NamedGroup) -> String {
    let mut page = format!("@group({})\n", group.index);
    let keys: Vec<_> = group.forms.iter().map(|(key, _)| *key).collect();
    let space = Space::new(&group.features.features, &keys);
    let declared = group.forms.iter().flat_map(|(_, bindings)| bindings);
    for (declared, at) in
        BTreeMap::from_iter(declared.map(|at| (&table.bindings[*at as usize], at)))
    {
        binding(declared, &mut page);
        let [inside, outside] =
            [true, false].map(|side| space.subset(|form| group.forms[form].1.contains(at) == side));
        _ = writeln!(page, "    declared: {}", space.describe(&inside, &outside));
    }
    page
}

/// The WGSL of the derived records, and the offsets of each struct in a buffer.
pub(super) fn records(wgsl: &str, structs: &[StructLayout]) -> String {
    fn name(ty: &TypeLayout) -> String {
        match ty {
            TypeLayout::Plain { wgsl, .. } => wgsl.clone(),
            TypeLayout::Struct(layout) => layout.name.clone(),
            TypeLayout::Array { element, stride, len } => {
                let len = len.map(|len| format!(", {len}")).unwrap_or_default();
                format!("array<{}{len}> with stride {stride}", name(element))
            }
        }
    }

    let code = wgsl.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut page: String = code.flat_map(|line| [line, "\n"]).collect();
    let layouts = structs.iter().map(|StructLayout { module, name: own, size, members }| {
        let members =
            members.iter().map(|m| format!("{:>6} {}: {}\n", m.offset, m.name, name(&m.ty)));
        format!("\n{module}::{own}, {size} bytes\n{}", members.collect::<String>())
    });
    page.extend(indexmap::IndexSet::<String>::from_iter(layouts));
    page.trim_start().to_owned()
}
