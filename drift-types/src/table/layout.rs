//! Bind group layouts, as unions over the variants that can share them.

use super::contents::{Entry, Group, NamedGroup, OnDemand, Shader, Table};
use super::features::{Feature, FeatureSet, Key, holds};
use crate::reflect::{Binding, EntryPoint, Resource, SampleType, SamplerKind, Stage, Stages};
use std::collections::BTreeMap;

/// The layout of one bind group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GroupLayout {
    /// The entries, by binding number.
    pub entries: Vec<LayoutEntry>,
}

/// One slot of a layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LayoutEntry {
    /// What is bound there. A buffer has the largest `min_size` of any variant, so that one bind
    /// group serves them all.
    pub binding: Binding,
    /// The stages that can see it.
    pub visibility: Stages,
    /// Whether no entry point has both this texture and a sampler that filters, so that the slot can
    /// take any float format. Never in a named group, whose layout must not depend on its users.
    pub is_only_loaded: bool,
    /// Whether entry points need this buffer at different sizes, so that the layout should state
    /// none, and leave wgpu to check the size at each draw or dispatch.
    pub is_sized_late: bool,
}

/// Keeps apart more of a shader's layouts than its manifest does, to learn what that would give.
#[derive(Clone, Copy, Debug, Default)]
pub struct Separation {
    /// The bits of further features that split every group.
    pub split: Key,
    /// Whether to give each entry point a layout of its own.
    pub per_entry: bool,
}

/// Two bindings that want one slot of a layout, and differ in type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{}: {}` and `{}: {}` are both at @group({}) @binding({})",
    .0[0].name, .0[0].wgsl_type, .0[1].name, .0[1].wgsl_type, .0[0].group, .0[0].binding
)]
pub struct LayoutConflict(pub Box<[Binding; 2]>);

impl Binding {
    /// The fewest bytes that may be bound to a buffer, and 0 for any other resource.
    #[doc(hidden)]
    pub fn min_size(&self) -> u64 {
        match self.resource {
            Resource::Buffer { min_size, .. } => min_size,
            _ => 0,
        }
    }

    /// Whether one slot of a layout can serve both bindings.
    #[doc(hidden)]
    pub fn can_share_slot(&self, other: &Self) -> bool {
        let unsized_resource = |binding: &Self| {
            let mut resource = binding.resource.clone();
            if let Resource::Buffer { min_size, .. } = &mut resource {
                *min_size = 0;
            }
            resource
        };
        self.count == other.count && unsized_resource(self) == unsized_resource(other)
    }
}

impl GroupLayout {
    /// The layout that serves all of `bindings`, which are in one group.
    pub fn union<'a>(
        bindings: impl IntoIterator<Item = (&'a Binding, Stages)>,
    ) -> Result<Self, LayoutConflict> {
        let mut slots = BTreeMap::<u32, LayoutEntry>::new();
        for (binding, stages) in bindings {
            let entry = slots.entry(binding.binding).or_insert_with(|| LayoutEntry {
                binding: binding.clone(),
                visibility: Stages::default(),
                is_only_loaded: false,
                is_sized_late: false,
            });
            if !entry.binding.can_share_slot(binding) {
                return Err(LayoutConflict(Box::new([entry.binding.clone(), binding.clone()])));
            }
            // The resources are equal but for their sizes, so the greater is the larger.
            if binding.resource > entry.binding.resource {
                entry.binding = binding.clone();
            }
            entry.visibility = entry.visibility.union(stages).union(binding.stated_visibility);
        }
        Ok(Self { entries: slots.into_values().collect() })
    }
}

impl FeatureSet {
    /// Whether no optional feature in `key` is past the index that `ceiling` gives for it.
    pub fn fits(&self, key: Key, ceiling: &dyn Fn(&Feature) -> u32) -> bool {
        self.features.iter().all(|f| !f.optional || f.get(key) <= ceiling(f))
    }
}

impl Shader {
    /// The bits of a key that choose between the layouts of any of its groups.
    pub fn layout_mask(&self) -> Key {
        (0..self.groups.len() as u32).fold(0, |mask, index| mask | self.split_mask(index))
    }

    /// The bits of a key that choose between the layouts of group `index`. A feature of types always
    /// does, or a buffer of the smallest would have to be as large as one of the largest.
    pub fn split_mask(&self, index: u32) -> Key {
        match self.groups.get(index as usize) {
            Some(Group::Own { split }) => {
                split.iter().fold(self.features.mask(Feature::is_type), |mask, &f| {
                    mask | self.features.features[f as usize].mask()
                })
            }
            Some(Group::Named(_)) | None => 0,
        }
    }
}

impl Table {
    /// The layout of a named group on a device where each optional feature can go up to the
    /// index that `ceiling` gives for it.
    pub fn named_layout(
        &self,
        group: &NamedGroup,
        ceiling: &dyn Fn(&Feature) -> u32,
    ) -> Result<GroupLayout, LayoutConflict> {
        let forms = group.forms.iter().filter(|(key, _)| group.features.fits(*key, ceiling));
        let bindings = forms.flat_map(|(_, bindings)| bindings);
        GroupLayout::union(bindings.map(|&b| (&self.bindings[b as usize], Stages::default())))
    }

    /// The layouts of `shader`'s groups for `key`'s variant and for its stand-in, less the
    /// stand-in's own group.
    ///
    /// `ceiling` is as for [`Self::named_layout`]. `in_pipeline` picks the entry points that the
    /// pipeline uses, and is asked only when the shader has [`Shader::layout_per_entry`].
    ///
    /// This visits every variant. The result depends on `key` only through the groups'
    /// [`Shader::split_mask`]s, so keep it.
    pub fn layouts(
        &self,
        shader: &Shader,
        key: Key,
        ceiling: &dyn Fn(&Feature) -> u32,
        in_pipeline: &dyn Fn(&EntryPoint) -> bool,
    ) -> Result<Vec<GroupLayout>, LayoutConflict> {
        self.layouts_apart(shader, key, ceiling, in_pipeline, Separation::default())
    }

    /// As [`Self::layouts`], had the manifest asked for `apart` as well.
    pub fn layouts_apart(
        &self,
        shader: &Shader,
        key: Key,
        ceiling: &dyn Fn(&Feature) -> u32,
        in_pipeline: &dyn Fn(&EntryPoint) -> bool,
        apart: Separation,
    ) -> Result<Vec<GroupLayout>, LayoutConflict> {
        let per_entry = shader.layout_per_entry || apart.per_entry;
        let layout = |(index, group): (u32, &Group)| match *group {
            Group::Named(named) => self.named_layout(&self.groups[named as usize], ceiling),
            Group::Own { .. } if let Some(demand) = &shader.on_demand => {
                let is_used = |entry: &Entry| !per_entry || in_pipeline(self.entry_point(entry));
                self.demanded_layout(index, demand, (&shader.features.features, key), is_used)
            }
            Group::Own { .. } => {
                let split = shader.split_mask(index) | apart.split;
                let entries = entries_where(shader, |other| {
                    (other ^ key) & split == 0 && shader.features.fits(other, ceiling)
                });
                let entries = entries.filter(|e| !per_entry || in_pipeline(self.entry_point(e)));
                self.own_layout(index, entries)
            }
        };
        (0..).zip(&shader.groups).map(layout).collect()
    }

    /// The layout of group `index` for a key of an on-demand shader, which needs no text.
    fn demanded_layout(
        &self,
        index: u32,
        demand: &OnDemand,
        (features, key): (&[Feature], Key),
        is_used: impl Fn(&Entry) -> bool,
    ) -> Result<GroupLayout, LayoutConflict> {
        let is_there = |at: &u32| {
            let found = demand.conditions.binary_search_by_key(at, |(binding, _)| *binding).ok();
            self.bindings[*at as usize].group != index
                || found.is_none_or(|found| holds(&demand.conditions[found].1, features, key))
        };
        let entries = demand.uses.iter().filter(|entry| is_used(entry)).map(|entry| Entry {
            entry_point: entry.entry_point,
            bindings: entry.bindings.iter().copied().filter(is_there).collect(),
        });
        let entries = Vec::from_iter(entries);
        let mut layout = self.own_layout(index, entries.iter())?;
        // Where the size depends on the key, one that was not checked may need more than any other.
        for at in entries.iter().flat_map(|entry| &entry.bindings) {
            let form = &self.bindings[*at as usize];
            let is_its = |slot: &&mut LayoutEntry| slot.binding.binding == form.binding;
            if let Some(slot) =
                layout.entries.iter_mut().find(is_its).filter(|_| form.group == index)
            {
                slot.is_sized_late |= form.min_size() < slot.binding.min_size();
            }
        }
        Ok(layout)
    }

    /// The layout of group `index` that serves all of `entries`, and is no stricter than they need.
    fn own_layout<'a>(
        &self,
        index: u32,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Result<GroupLayout, LayoutConflict> {
        #[derive(Default)]
        struct Uses<'a> {
            may_be_filtered: bool,
            sizes: BTreeMap<(Stage, &'a str), u64>,
        }

        let (mut stages, mut slots) =
            (BTreeMap::<u32, Stages>::new(), BTreeMap::<u32, Uses>::new());
        for entry in entries {
            let EntryPoint { name, stage, .. } = self.entry_point(entry);
            let bindings = || entry.bindings.iter().map(|&at| (at, &self.bindings[at as usize]));
            let filters =
                bindings().any(|(_, b)| b.resource == Resource::Sampler(SamplerKind::Filtering));
            for (at, binding) in bindings().filter(|(_, binding)| binding.group == index) {
                let stages = stages.entry(at).or_default();
                *stages = stages.with(*stage);
                let uses = slots.entry(binding.binding).or_default();
                uses.may_be_filtered |= filters;
                let size = uses.sizes.entry((*stage, name)).or_default();
                *size = binding.min_size().max(*size);
            }
        }
        let used = stages.into_iter().map(|(at, stages)| (&self.bindings[at as usize], stages));
        let mut layout = GroupLayout::union(used)?;
        for (slot, uses) in layout.entries.iter_mut().zip(slots.values()) {
            let is_float = matches!(
                slot.binding.resource,
                Resource::Texture { sample: SampleType::Float, .. }
            );
            slot.is_only_loaded = is_float && !uses.may_be_filtered;
            slot.is_sized_late = uses.sizes.values().any(|&size| size < slot.binding.min_size());
        }
        Ok(layout)
    }
}

/// The distinct entries of the variants and stand-ins whose keys are `wanted`.
fn entries_where(shader: &Shader, wanted: impl Fn(Key) -> bool) -> impl Iterator<Item = &Entry> {
    let mut seen = vec![false; shader.entries.len()];
    let programs = shader.variants.iter().chain(shader.stand_ins.iter());
    for (_, program) in programs.filter(|(key, _)| wanted(*key)) {
        for &entry in program.texts().flat_map(|text| &shader.interface(text).entries) {
            seen[entry as usize] = true;
        }
    }
    shader.entries.iter().zip(seen).filter_map(|(entry, seen)| seen.then_some(entry))
}
