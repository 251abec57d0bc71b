//! Replacing a table while the program runs.

mod bindings;
mod records;
mod stages;

use crate::compiler::Compiler;
use crate::device::fit::Fit;
use crate::error::Error;
use crate::lock::lock;
use crate::registry::{Family, Version};
use crate::schedule::Priority;
use crate::table::{Contents, ShaderRef, Table};
use crate::warmup::Warmup;
use drift_types::table::Program;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Compiler {
    /// Takes `table`'s texts from `replacement` from now on. Pass the same `table` every time.
    ///
    /// The variants in use that changed compile in the background. Until one is ready, or if it
    /// fails, the last good pipeline is picked, as [`Source::Outdated`](crate::Source::Outdated).
    /// Layouts stay as they are, so bind groups stay valid. A replacement that changes what the
    /// generated Rust or a state relies on is refused with [`Error::NeedsRebuild`], and nothing
    /// changes.
    ///
    /// Replaced pipelines are kept with the [`Pipelines`](crate::Pipelines) that had them.
    /// [`Shader::variant`](crate::Shader::variant) still reads `table`.
    pub fn reload(&self, table: &Table, replacement: &Table) -> Result<Warmup, Error> {
        let (old, new) = (table.contents()?, replacement.contents()?);
        let mut registry = lock(&self.shared.registry);
        registry.fit.add([old]);
        let families = registry.families.iter().filter(|(((table, _), _), _)| *table == old.id);
        let families = Vec::from_iter(families.map(|(_, family)| family.clone()));
        compare(&registry.fit, &families, old, new)
            .map_err(|cause| Error::NeedsRebuild { cause })?;
        registry.replacements.insert(old.id, new.clone());

        let mut jobs = Vec::new();
        for family in &families {
            for (key, entry) in family.entries.iter() {
                let last = family.newest(entry);
                let next = registry.version(family, key).unwrap_or_else(|error| {
                    self.shared.scheduler.report(error);
                    Version { is_outdated: true, ..last.clone() }
                });
                let next = family.renew(entry, next);
                if entry.used.load(Relaxed) {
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

/// Says what `new` changes that a program built for `old` depends on. `families` are those of `old`.
fn compare(
    fit: &Fit,
    families: &[Arc<Family>],
    old: &Arc<Contents>,
    new: &Arc<Contents>,
) -> Result<(), String> {
    if let Some(added) = new.shaders().find(|shader| old.find(&shader.name).is_err()) {
        return Err(format!("shader `{}` is new", added.name));
    }
    for shader in old.shaders() {
        let name = &shader.name;
        let edited = new.find(name).map_err(|_| format!("shader `{name}` is gone"))?;
        if shader.features.features != edited.features.features {
            return Err(format!("the features of shader `{name}` changed"));
        }
        if shader.on_demand.is_some() != edited.on_demand.is_some() {
            return Err(format!("`variants` of shader `{name}` changed"));
        }
        let is_its =
            |family: &&Arc<Family>| family.shader.as_ref().is_ok_and(|s| s.index == shader.index);
        let states = Vec::from_iter(families.iter().filter(is_its).map(|family| &family.state));
        let pairs = program_pairs(&shader, &edited);
        stages::compare(&shader, &edited, &pairs, &states)
            .and_then(|()| bindings::compare(fit, &shader, &edited, &pairs))
            .map_err(|cause| format!("in shader `{name}`, {cause}"))?;
    }
    records::compare(old, new)
}

/// The program of each key before and after, less the pairs that reflect as an earlier one does.
/// Comparing only what the shader has as a whole would miss a change to some of its variants.
fn program_pairs(old: &ShaderRef, new: &ShaderRef) -> Vec<[Program; 2]> {
    let lists = old.checked().into_iter().zip(new.checked());
    let pairs = lists.flat_map(|(before, after)| {
        before.iter().filter_map(|(key, program)| Some([program, after.get(key)?]))
    });
    let mut seen = HashSet::new();
    pairs.filter(|&[a, b]| seen.insert((old.interfaces_of(a), new.interfaces_of(b)))).collect()
}
