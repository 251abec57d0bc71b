//! Replacing a table while the program runs.

use crate::device::fit::Fit;
use crate::schedule::Priority;
use crate::table::{Contents, ShaderRef};
use crate::{Compiler, Error, Table, Warmup, lock};
use drift_types::reflect::{EntryPoint, Resource};
use drift_types::table::{self as stored, GroupLayout, LayoutEntry};
use std::collections::{BTreeMap, BTreeSet};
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
            .map_err(|cause| format!("in shader `{name}`, {cause}"))?;
    }
    let (before, after) = (buffer_structs(&old.table), buffer_structs(&new.table));
    match after.iter().find(|(name, forms)| before.get(*name).is_some_and(|b| !forms.is_subset(b)))
    {
        Some((name, _)) => Err(format!("the struct `{name}`, which a buffer holds, changed")),
        None => Ok(()),
    }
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

/// Each struct that a uniform or storage buffer reaches, with the ways in which it is written.
/// Reflection holds only sizes, and two members can swap places in a struct of the same size.
fn buffer_structs(table: &stored::Table) -> BTreeMap<&str, BTreeSet<&str>> {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }

    let mut types = BTreeMap::<&str, BTreeSet<&str>>::new();
    let mut reached = Vec::new();
    for declaration in &table.declarations {
        let head = declaration.split([':', '{']).next().unwrap_or_default();
        match *Vec::from_iter(words(head)) {
            ["struct" | "alias", name, ..] => {
                _ = types.entry(name).or_default().insert(declaration)
            }
            ref head if head.windows(2).any(|w| matches!(w, ["var", "uniform" | "storage"])) => {
                reached.extend(words(declaration).skip(head.len()));
            }
            _ => {}
        }
    }
    let mut found = BTreeMap::new();
    while let Some(word) = reached.pop() {
        if let Some(forms) = types.remove(word) {
            reached.extend(forms.iter().flat_map(|form| words(form)));
            found.insert(word, forms);
        }
    }
    found
}
