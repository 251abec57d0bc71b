//! Replacing a table while the program runs.

use crate::device::fit::Fit;
use crate::schedule::Priority;
use crate::table::{Contents, ShaderRef};
use crate::{Compiler, Error, Table, Warmup, lock};
use drift_types::reflect::{Binding, EntryPoint, Resource};
use drift_types::table::{Group, GroupLayout, LayoutEntry};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Compiler {
    /// Takes `table`'s texts from `replacement` from now on. Pass the same `table` every time.
    ///
    /// The variants in use that changed compile in the background. Until one is ready, or if it
    /// fails, the last good pipeline is picked, as [`Source::Outdated`](crate::Source::Outdated).
    /// Layouts stay as they are, so bind groups stay valid. A replacement that needs other keys,
    /// bindings or records is refused with [`Error::NeedsRebuild`], and nothing changes.
    ///
    /// Replaced pipelines are kept until the compiler ends. [`Shader::variant`](crate::Shader::variant)
    /// still reads `table`.
    pub fn reload(&self, table: &Table, replacement: &Table) -> Result<Warmup, Error> {
        let (old, new) = (table.contents()?, replacement.contents()?);
        let mut registry = lock(&self.shared.registry);
        registry.fit.add([old]);
        compare(&registry.fit, old, new).map_err(|cause| Error::NeedsRebuild { cause })?;
        registry.replacements.insert(old.id, new.clone());

        let families = registry.families.iter().filter(|(((table, _), _), _)| *table == old.id);
        let families = Vec::from_iter(families.map(|(_, family)| family.clone()));
        let mut jobs = Vec::new();
        for family in &families {
            for (key, first) in family.entries.iter() {
                let last = first.newest();
                let next = match registry.entry(family, key) {
                    Ok(next) => last.newer.get_or_init(|| Box::new(next)),
                    Err(error) => {
                        self.shared.scheduler.report(error);
                        continue;
                    }
                };
                if first.used.load(Relaxed) {
                    jobs.push((&next.variant, Priority::Frame));
                }
                if let (Some(last), Some(next)) = (&last.stand_in, &next.stand_in)
                    && last.job.was_requested()
                {
                    jobs.push((&next.job, Priority::WarmStandIn));
                }
            }
        }
        drop(registry);
        // Undoing an edit brings back pipelines that are ready, so none lands to say so.
        self.shared.scheduler.advance_generation();
        Ok(Warmup::queue(&self.shared, jobs))
    }
}

/// Says what `new` changes that a program built for `old` depends on.
fn compare(fit: &Fit, old: &Arc<Contents>, new: &Arc<Contents>) -> Result<(), String> {
    if let Some(added) = new.shaders().find(|shader| old.find(&shader.name).is_err()) {
        return Err(format!("shader `{}` is new", added.name));
    }
    for shader in old.shaders() {
        let name = &shader.name;
        let edited = new.find(name).map_err(|_| format!("shader `{name}` is gone"))?;
        if shader.features.features != edited.features.features {
            return Err(format!("the features of shader `{name}` changed"));
        }
        compare_entry_points(&shader, &edited)
            .and_then(|()| compare_layouts(fit, &shader, &edited))
            .and_then(|()| compare_buffers(&shader, &edited))
            .map_err(|cause| format!("in shader `{name}`, {cause}"))?;
    }
    Ok(())
}

fn entry_points(shader: &ShaderRef) -> impl Iterator<Item = &EntryPoint> {
    shader.entries.iter().map(|entry| shader.table().entry_point(entry))
}

fn compare_entry_points(old: &ShaderRef, new: &ShaderRef) -> Result<(), String> {
    for entry in entry_points(old) {
        let same = |other: &&EntryPoint| other.name == entry.name && other.stage == entry.stage;
        let forms = Vec::from_iter(entry_points(new).filter(same));
        if forms.is_empty() {
            return Err(format!("the entry point `{}` is gone", entry.name));
        }
        if forms.iter().all(|other| other.workgroup_size != entry.workgroup_size) {
            return Err(format!("the workgroup size of `{}` changed", entry.name));
        }
        if forms.iter().all(|other| other.immediate_hash != entry.immediate_hash) {
            return Err(format!("the immediates of `{}` changed", entry.name));
        }
    }
    Ok(())
}

/// The old layouts must serve the new texts. An edit may stop using a binding.
fn compare_layouts(fit: &Fit, old: &ShaderRef, new: &ShaderRef) -> Result<(), String> {
    let ceiling = fit.ceilings_of(old);
    let split = old.layout_mask() | new.layout_mask();
    let keys = new.variants.keys.iter().filter(|&&key| new.features.fits(key, &ceiling));
    let classes = BTreeSet::from_iter(keys.map(|key| key & split));
    let per_entry = old.layout_per_entry || new.layout_per_entry;
    let names = entry_points(new).map(|entry| per_entry.then_some(&entry.name));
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
    let size = |slot: &LayoutEntry| match slot.binding.resource {
        Resource::Buffer { min_size, .. } => min_size,
        _ => 0,
    };
    if !before.binding.can_share_slot(binding) || size(after) > size(before) {
        return Err(format!("the type of the binding `{}` changed", binding.name));
    }
    match after.visibility.iter().find(|&stage| !before.visibility.contains(stage)) {
        Some(stage) => Err(format!("the {stage} stage now uses the binding `{}`", binding.name)),
        None => Ok(()),
    }
}

/// Each buffer that the new texts use must hold what the program already writes there.
fn compare_buffers(old: &ShaderRef, new: &ShaderRef) -> Result<(), String> {
    let in_groups = old.groups.iter().flat_map(|group| match *group {
        Group::Named(named) => &old.table().groups[named as usize].forms[..],
        Group::Own { .. } => &[],
    });
    let before =
        in_groups.map(|(_, bindings)| bindings).chain(old.entries.iter().map(|e| &e.bindings));
    let contents = |binding: &Binding| (binding.group, binding.binding, binding.layout_hash);
    let before = before.flatten().map(|&at| contents(&old.table().bindings[at as usize]));
    let before = BTreeSet::from_iter(before);
    let after = new.entries.iter().flat_map(|entry| &entry.bindings);
    match after
        .map(|&at| &new.table().bindings[at as usize])
        .find(|b| !before.contains(&contents(b)))
    {
        Some(Binding { name, wgsl_type, .. }) => {
            Err(format!("the layout of `{wgsl_type}`, which the buffer `{name}` holds, changed"))
        }
        None => Ok(()),
    }
}
