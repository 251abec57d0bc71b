//! Whether the bind groups of a running program serve an edited shader.

use crate::device::fit::Fit;
use crate::table::ShaderRef;
use drift_types::reflect::{Binding, EntryPoint};
use drift_types::table::{Group, GroupLayout, LayoutEntry, Program};
use std::collections::{BTreeMap, BTreeSet};

/// Says what `new` changes. `pairs` are each key's program in `old` and in `new`.
pub(super) fn compare(
    fit: &Fit,
    old: &ShaderRef,
    new: &ShaderRef,
    pairs: &[[Program; 2]],
) -> Result<(), String> {
    compare_layouts(fit, old, new)?;
    let before = declared(old);
    let used = new.entries.iter().flat_map(|entry| &entry.bindings);
    used.map(|&at| &new.table().bindings[at as usize]).try_for_each(|b| find_among(&before, b))?;

    for &[before, after] in pairs {
        let before = old.table().bindings_of(old, before);
        for (binding, _) in new.table().bindings_of(new, after) {
            // A variant may start to use a binding that only others did.
            let related = before.iter().map(|&(other, _)| other);
            let related = related.filter(|b| b.name == binding.name || slot(b) == slot(binding));
            let related = BTreeSet::from_iter(related);
            if !related.is_empty() {
                find_among(&related, binding)?;
            }
        }
    }
    compare_namesakes(old, new)
}

/// Reflection has a variable's name as its author wrote it, which two modules may share. Only their
/// declarations, in which a name is whole, show that two such variables have swapped slots.
fn compare_namesakes(old: &ShaderRef, new: &ShaderRef) -> Result<(), String> {
    let before = declarations(old);
    for (variable, slots) in declarations(new) {
        if let Some(moved) = before.get(variable).and_then(|known| slots.difference(known).next()) {
            return Err(format!(
                "`var{}` is now at {moved}",
                variable.trim_end_matches([';', '\n'])
            ));
        }
    }
    Ok(())
}

/// For what follows `var` in each declaration of a binding, the attributes that come before it.
fn declarations(shader: &ShaderRef) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    let forms = shader.items.iter().flat_map(|item| &item.forms);
    let texts = forms.map(|&at| shader.table().declarations[at as usize].as_str());
    for text in texts.filter(|text| text.starts_with("@group(") || text.starts_with("@binding(")) {
        if let Some((attributes, variable)) = text.split_once(" var") {
            all.entry(variable).or_default().insert(attributes);
        }
    }
    all
}

/// The old layouts must serve the new texts. An edit may stop using a binding.
fn compare_layouts(fit: &Fit, old: &ShaderRef, new: &ShaderRef) -> Result<(), String> {
    let ceiling = fit.ceilings_of(old);
    let split = old.layout_mask() | new.layout_mask();
    let keys = new.checked()[0].keys.iter().filter(|&&key| new.features.fits(key, &ceiling));
    let classes = BTreeSet::from_iter(keys.map(|key| key & split));
    let per_entry = old.layout_per_entry || new.layout_per_entry;
    let names = new.entry_points().map(|entry| per_entry.then_some(&entry.name));
    for name in BTreeSet::from_iter(names) {
        for &key in &classes {
            let chosen = |entry: &EntryPoint| name.is_none_or(|name| *name == entry.name);
            let layouts = |shader: &ShaderRef| {
                shader.table().layouts(shader, key, &ceiling, &chosen).map_err(|e| e.to_string())
            };
            let (before, after) = (layouts(old)?, layouts(new)?);
            for (index, group) in after.iter().enumerate() {
                group.entries.iter().try_for_each(|slot| compare_slot(before.get(index), slot))?;
            }
        }
    }
    Ok(())
}

fn compare_slot(before: Option<&GroupLayout>, after: &LayoutEntry) -> Result<(), String> {
    let binding = &after.binding;
    let mut slots = before.into_iter().flat_map(|group| &group.entries);
    let Some(before) = slots.find(|slot| slot.binding.binding == binding.binding) else {
        return Err(format!("the binding `{}` is new", binding.name));
    };
    if !before.binding.can_share_slot(binding) || binding.min_size() > before.binding.min_size() {
        return Err(format!("the type of the binding `{}` changed", binding.name));
    }
    if before.is_only_loaded && !after.is_only_loaded {
        return Err(format!("the texture `{}` may now be filtered", binding.name));
    }
    match after.visibility.iter().find(|&stage| !before.visibility.contains(stage)) {
        Some(stage) => Err(format!("the {stage} stage now uses the binding `{}`", binding.name)),
        None => Ok(()),
    }
}

/// The bindings that the generated Rust has fields for.
fn declared(shader: &ShaderRef) -> BTreeSet<&Binding> {
    let in_groups = shader.groups.iter().flat_map(|group| match *group {
        Group::Named(named) => &shader.table().groups[named as usize].forms[..],
        Group::Own { .. } => &[],
    });
    let used = shader.entries.iter().map(|entry| &entry.bindings);
    let all = in_groups.map(|(_, bindings)| bindings).chain(used).flatten();
    all.map(|&at| &shader.table().bindings[at as usize]).collect()
}

fn slot(binding: &Binding) -> (u32, u32) {
    (binding.group, binding.binding)
}

/// The program fills each slot by the name and the contents that it had `before`.
fn find_among(before: &BTreeSet<&Binding>, binding: &Binding) -> Result<(), String> {
    let Binding { name, wgsl_type, group, binding: number, .. } = binding;
    let place = format!("@group({group}) @binding({number})");
    let in_slot = || before.iter().filter(|other| slot(other) == slot(binding));
    let namesakes = || in_slot().filter(|other| other.name == *name);
    if namesakes().any(|other| other.layout_hash == binding.layout_hash) {
        return Ok(());
    }
    Err(match in_slot().next() {
        _ if namesakes().next().is_some() => {
            format!("the layout of `{wgsl_type}`, which the buffer `{name}` holds, changed")
        }
        Some(other) => format!("`{name}` is now at {place}, where `{}` was", other.name),
        None => format!("`{name}` is now at {place}"),
    })
}
