//! The layouts of an on-demand shader, as conditions that need no text to evaluate.
//!
//! A binding is in the layout of every key unless there is a reason to leave it out: another type
//! wants its slot, a feature in `split` or an optional one never has it, or all the bindings together
//! would not fit a device. In that last case a key's layout has the bindings that the key declares.

use crate::input::Project;
use crate::input::manifest::ShaderSpec;
use crate::variants::{Guards, Job};
use drift_compose::base::Span;
use drift_compose::demand::Term;
use drift_types::order;
use drift_types::reflect::{Binding, Resource, SamplerKind, Stage, Stages};
use drift_types::table::{
    Condition, Entry, Feature, Group, GroupLayout, Key, Needs, Shader, Table, holds, mask_of,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// Bindings that can fill one slot of a layout.
#[derive(Default)]
struct Class<'a> {
    members: Vec<u32>,
    /// For each entry point, the checked keys in which it uses one of them.
    users: FxHashMap<(Stage, &'a str), BTreeSet<Key>>,
}

/// Lays out a shader whose `variants` and `stand_ins` are those that were checked.
pub(super) struct DemandedLayouts<'a> {
    pub project: &'a Project,
    pub table: &'a Table,
    pub job: &'a Job<'a>,
    pub spec: &'a ShaderSpec,
    pub shader: &'a Shader,
    /// For each binding, the names of the variables that are it.
    pub sites: &'a FxHashMap<u32, FxHashSet<Span>>,
}

impl DemandedLayouts<'_> {
    /// Each entry point with all that it uses.
    pub fn uses(&self) -> Vec<Entry> {
        let mut uses = FxHashMap::<_, (u32, Vec<u32>)>::default();
        for entry in &self.shader.entries {
            let point = self.table.entry_point(entry);
            let is_filtering =
                |&at: &u32| self.binding(at).resource == Resource::Sampler(SamplerKind::Filtering);
            let key = (point.stage, &point.name, entry.bindings.iter().any(is_filtering));
            uses.entry(key).or_insert((entry.entry_point, Vec::new())).1.extend(&entry.bindings);
        }
        let entry = |(_, (entry_point, all))| Entry { entry_point, bindings: order::distinct(all) };
        order::by_key(uses).into_iter().map(entry).collect()
    }

    /// The condition of each binding that has one, ascending, and the shader's groups with the
    /// features that those conditions test.
    pub fn conditions(&self) -> (Vec<(u32, Vec<Condition>)>, Vec<Group>) {
        let (features, slots) = (&self.shader.features.features[..], self.slots());
        let roots = self.job.composers.iter().map(|composer| composer.root().file).collect();
        let mut guards = Guards::new(self.project.modules(), &self.job.plan.switches, roots);
        let is_crowded = self.is_crowded(&slots);
        let (mut conditions, mut groups) = (Vec::new(), self.shader.groups.clone());
        for (&(group, _), classes) in &slots {
            let Group::Own { split } = &mut groups[group as usize] else { continue };
            for class in classes {
                let inside = BTreeSet::from_iter(class.users.values().flatten().copied());
                let mut condition = self.seen_values(group, &inside).condition(features);
                let rivals = self.rivals(class, classes);
                if is_crowded || !rivals.is_empty() {
                    condition.push(Condition::Constant(false));
                    for site in order::distinct(class.members.iter().flat_map(|at| &self.sites[at]))
                    {
                        condition.extend(guards.condition_at(site.file, site.start));
                        condition.push(Condition::Or);
                    }
                    condition.push(Condition::And);
                }
                let rivals =
                    rivals.difference(&inside).filter(|&&key| holds(&condition, features, key));
                if let rivals @ [_, ..] = &Vec::from_iter(rivals.copied())[..] {
                    separate(features, [&Vec::from_iter(inside), rivals], &mut condition);
                    condition.push(Condition::And);
                }
                let mask = mask_of(&condition, features);
                split.extend(
                    (0..).zip(features).filter(|(_, f)| f.mask() & mask != 0).map(|(at, _)| at),
                );
                conditions.extend(
                    class.members.iter().filter(|_| mask != 0).map(|&at| (at, condition.clone())),
                );
            }
            order::sort(split);
            split.dedup();
        }
        order::sort_by_key(&mut conditions, |(binding, _)| *binding);
        (conditions, groups)
    }

    fn binding(&self, at: u32) -> &Binding {
        &self.table.bindings[at as usize]
    }

    /// The classes that want each group and binding.
    fn slots(&self) -> BTreeMap<(u32, u32), Vec<Class<'_>>> {
        let mut slots = BTreeMap::<_, Vec<Class<'_>>>::new();
        // A stand-in uses what its variants do, and its key leaves out their dynamic features.
        for (key, program) in self.shader.variants.iter().chain(self.shader.stand_ins.iter()) {
            for entry in program.texts().flat_map(|text| self.shader.entries_of(text)) {
                let point = self.table.entry_point(entry);
                for &at in &entry.bindings {
                    let binding = self.binding(at);
                    let classes = slots.entry((binding.group, binding.binding)).or_default();
                    let is_its = |class: &Class<'_>| {
                        class.members.contains(&at)
                            || self.binding(class.members[0]).can_share_slot(binding)
                    };
                    let index = classes.iter().position(is_its).unwrap_or(classes.len());
                    classes.resize_with(classes.len().max(index + 1), Class::default);
                    let Class { members, users } = &mut classes[index];
                    members.extend((!members.contains(&at)).then_some(at));
                    users.entry((point.stage, &point.name)).or_default().insert(key);
                }
            }
        }
        slots
    }

    /// Whether one layout with every slot would pass WebGPU's default limits, or fit no device.
    fn is_crowded(&self, slots: &BTreeMap<(u32, u32), Vec<Class<'_>>>) -> bool {
        let layout = |index: u32| {
            let firsts =
                slots.range((index, 0)..=(index, u32::MAX)).map(|(_, classes)| &classes[0]);
            let uses = firsts.map(|class| {
                let stages = Stages::from_iter(class.users.keys().map(|(stage, _)| *stage));
                (self.binding(class.members[0]), stages)
            });
            GroupLayout::union(uses).unwrap_or_default()
        };
        let needs = Needs::of_layouts(
            &Vec::from_iter((0..self.shader.groups.len() as u32).map(layout)),
            false,
        );
        needs.conflicts().next().is_some()
            || needs.iter().any(|(limit, need)| need > limit.in_webgpu())
    }

    /// For the features that may leave a binding out of `group`, their values in the keys `inside`.
    fn seen_values(&self, group: u32, inside: &BTreeSet<Key>) -> Term {
        let is_stated =
            |f: &Feature| self.spec.split.iter().any(|(g, name)| (*g, name) == (group, &f.name));
        let features = self.shader.features.features.iter().enumerate();
        let seen =
            features.filter(|(_, f)| f.optional || is_stated(f)).filter_map(|(at, feature)| {
                let values = order::distinct(inside.iter().map(|&key| feature.get(key)));
                (values.len() < feature.values.count() as usize).then_some((at, values))
            });
        Term(seen.collect())
    }

    /// The keys in which another class has the slot, in a pipeline that `class` could be in.
    fn rivals(&self, class: &Class<'_>, classes: &[Class<'_>]) -> BTreeSet<Key> {
        let may_meet = |(stage, name): (Stage, &str)| {
            let is_drawn = |stage| stage != Stage::Compute;
            !self.shader.layout_per_entry
                || class.users.keys().any(|&(own, own_name)| match own == stage {
                    true => own_name == name,
                    false => is_drawn(own) && is_drawn(stage),
                })
        };
        let others = classes.iter().filter(|other| other.members != class.members);
        let users = others.flat_map(|other| &other.users).filter(|(user, _)| may_meet(**user));
        users.flat_map(|(_, keys)| keys).copied().collect()
    }
}

/// Appends a condition that holds for the first keys and not for the second: a decision tree, in
/// which each test is the one that mixes the two least.
fn separate(features: &[Feature], sides: [&[Key]; 2], out: &mut Vec<Condition>) {
    let tests = features.iter().enumerate().filter(|(_, f)| !f.dynamic && !f.is_override);
    let tests = tests.flat_map(|(at, f)| (0..f.values.count()).map(move |value| (at, value)));
    let mixing = |(at, value): (usize, u32)| {
        let [a, b] =
            sides.map(|keys| keys.iter().filter(|&&key| features[at].get(key) == value).count());
        let halves = [[a, b], [sides[0].len() - a, sides[1].len() - b]];
        let mixed = halves.iter().map(|[a, b]| (2048 * a * b).checked_div(a + b));
        Some((mixed.sum::<Option<usize>>()?, at, value))
    };
    let is_mixed = sides.iter().all(|keys| !keys.is_empty());
    let Some((_, at, value)) = tests.filter(|_| is_mixed).filter_map(mixing).min() else {
        return out.push(Condition::Constant(!sides[0].is_empty()));
    };
    for has_value in [true, false] {
        let kept = |keys: &[Key]| {
            Vec::from_iter(
                keys.iter().copied().filter(|&key| (features[at].get(key) == value) == has_value),
            )
        };
        out.extend(Term(vec![(at, vec![value])]).condition(features));
        out.extend((!has_value).then_some(Condition::Not));
        separate(features, [&kept(sides[0]), &kept(sides[1])], out);
        out.push(Condition::And);
    }
    out.push(Condition::Or);
}
