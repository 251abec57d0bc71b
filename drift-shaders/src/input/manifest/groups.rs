//! Checks the `[groups.NAME]` tables, and follows a group to those that it extends.

use super::schema::{self, BindingFacts};
use super::spec::{GroupSpec, Manifest, Placed};
use super::values::Reader;
use drift_compose::base::Fault;
use rustc_hash::FxHashSet;

impl Reader<'_> {
    /// Adds the manifest's own groups to those of its libraries.
    pub(super) fn groups(&mut self, written: &schema::Manifest, manifest: &mut Manifest) {
        for (name, group) in &written.groups {
            self.check_item_name(name, "group");
            if let Some(first) = group.without.first().filter(|_| group.extends.is_none()) {
                self.refuse(first, "`without` is for a group that `extends` another");
            }
            let spec = GroupSpec {
                module: self.placed(&group.module),
                extends: group.extends.as_ref().map(|base| self.placed(base)),
                without: group.without.iter().map(|binding| self.placed(binding)).collect(),
                visibility: group.visibility.clone(),
                bindings: self.binding_facts(&group.bindings),
            };
            manifest.groups.insert(name.get_ref().clone(), spec);
        }
        for (name, group) in &written.groups {
            let Some(base) = &group.extends else { continue };
            if !manifest.groups.contains_key(base.get_ref()) {
                let fault = Fault::at(self.span(base), format!("there is no group `{base}`"));
                self.faults.push(fault.suggest(base.get_ref(), manifest.groups.keys()));
            }
            let chain = Vec::from_iter(manifest.lineage(name.get_ref()).map(|(name, _)| name));
            let last = chain.last().and_then(|last| manifest.groups[*last].extends.as_ref());
            if last.is_some_and(|last| last.value == *name.get_ref()) {
                let cycle = chain.join(" -> ");
                self.refuse(base, format!("the group `{name}` extends itself: {cycle} -> {name}"));
            }
        }
    }
}

impl Manifest {
    /// The group `name`, then the one that it extends, and so on. No group comes twice.
    pub fn lineage<'a>(&'a self, name: &str) -> impl Iterator<Item = (&'a str, &'a GroupSpec)> {
        let mut seen = FxHashSet::default();
        let chain = std::iter::successors(self.groups.get_key_value(name), |(_, group)| {
            self.groups.get_key_value(&group.extends.as_ref()?.value)
        });
        chain.map(|(name, group)| (name.as_str(), group)).take_while(move |(n, _)| seen.insert(*n))
    }

    /// What the group `name` states of the bindings that it has from the group `steps` along its
    /// lineage: what that group states, with the facts of each extension laid over it, and
    /// in `without` those that an extension leaves out.
    pub fn inherited(&self, name: &str, steps: usize) -> GroupSpec {
        let mut extensions = Vec::from_iter(self.lineage(name).take(steps + 1));
        let mut spec = extensions.pop().map_or(&self.groups[name], |(_, group)| group).clone();
        spec.without.clear();
        for (_, extension) in extensions.into_iter().rev() {
            spec.without.extend(extension.without.iter().cloned());
            for (binding, facts) in &extension.bindings {
                let earlier = spec.bindings.remove(binding).map(|facts| facts.value);
                let value = facts.value.clone().or(earlier.unwrap_or_default());
                spec.bindings.insert(binding.clone(), Placed { value, span: facts.span });
            }
        }
        spec
    }
}

impl BindingFacts {
    fn or(self, other: Self) -> Self {
        Self {
            dynamic_offset: self.dynamic_offset.or(other.dynamic_offset),
            filterable: self.filterable.or(other.filterable),
            filtering: self.filtering.or(other.filtering),
            visibility: self.visibility.or(other.visibility),
            count: self.count.or(other.count),
        }
    }
}
