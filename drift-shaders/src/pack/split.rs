//! Finds the fewest features that must split a group's layout, where variants give a slot
//! different types.

use drift_types::reflect::{Binding, Stage};
use drift_types::table::{Key, Shader, Table};
use rustc_hash::{FxHashMap, FxHashSet};

type Slot = (u32, u32);
type EntryName<'a> = (Stage, &'a str);

/// An entry point's use of a slot, with the number of the type that it gives it.
type Claim<'a> = (Slot, EntryName<'a>, usize);

/// The uses of the slots that have more than one type.
pub(super) struct Contest<'a> {
    shader: &'a Shader,
    claims: Vec<(Key, Claim<'a>)>,
    /// Entry points that disagree within one variant, so that no pipeline has both.
    apart: FxHashSet<[EntryName<'a>; 2]>,
    is_stated_per_entry: bool,
}

impl<'a> Contest<'a> {
    pub fn new(
        table: &'a Table,
        shader: &'a Shader,
        is_own: impl Fn(u32) -> bool,
        is_stated_per_entry: bool,
    ) -> Self {
        let mut types = FxHashMap::<Slot, Vec<&Binding>>::default();
        let by_entry = shader.entries.iter().map(|entry| {
            let entry_point = table.entry_point(entry);
            let bindings = entry.bindings.iter().map(|&at| &table.bindings[at as usize]);
            let claims = bindings.filter(|binding| is_own(binding.group)).map(|binding| {
                let slot = (binding.group, binding.binding);
                let known = types.entry(slot).or_default();
                let number = known.iter().position(|other| other.can_share_slot(binding));
                known.extend(number.is_none().then_some(binding));
                (
                    slot,
                    (entry_point.stage, entry_point.name.as_str()),
                    number.unwrap_or(known.len() - 1),
                )
            });
            claims.collect::<Vec<Claim<'_>>>()
        });
        let mut by_entry: Vec<_> = by_entry.collect();
        by_entry.iter_mut().for_each(|claims| claims.retain(|(slot, ..)| types[slot].len() > 1));

        let (mut claims, mut apart) = (Vec::new(), FxHashSet::default());
        for (key, program) in shader.variants.iter().chain(shader.stand_ins.iter()) {
            let entries = program.texts().flat_map(|text| &shader.interface(text).entries);
            let own: Vec<_> = entries.flat_map(|&entry| &by_entry[entry as usize]).collect();
            for (a, b) in own.iter().flat_map(|a| own.iter().map(move |b| (a, b))) {
                apart.extend((a.0 == b.0 && a.2 != b.2).then_some([a.1, b.1]));
            }
            claims.extend(own.into_iter().map(|claim| (key, *claim)));
        }
        Self { shader, claims, apart, is_stated_per_entry }
    }

    pub fn is_per_entry(&self) -> bool {
        self.is_stated_per_entry || !self.apart.is_empty()
    }

    /// The features that split `group`: those that are `stated`, and those that it needs.
    pub fn split(&self, group: u32, stated: &[&String]) -> Vec<u32> {
        let features = &self.shader.features.features;
        let can_split =
            |at: &u32| !features[*at as usize].dynamic && !features[*at as usize].is_override;
        let mut split: Vec<u32> = (0..features.len() as u32).filter(can_split).collect();
        for at in (0..split.len()).rev() {
            let feature = split.remove(at);
            let mask = split.iter().fold(0, |mask, &other| mask | features[other as usize].mask());
            if stated.contains(&&features[feature as usize].name) || self.has_conflict(group, mask)
            {
                split.insert(at, feature);
            }
        }
        split
    }

    /// Whether some layout would need two types in a slot, were keys that agree in `mask` to share it.
    fn has_conflict(&self, group: u32, mask: Key) -> bool {
        let mut seen = FxHashMap::<(Key, Slot), Vec<(EntryName<'_>, usize)>>::default();
        self.claims.iter().filter(|(_, (slot, ..))| slot.0 == group).any(
            |&(key, (slot, entry, ty))| {
                let others = seen.entry((key & mask, slot)).or_default();
                if others.contains(&(entry, ty)) {
                    return false;
                }
                others.push((entry, ty));
                others
                    .iter()
                    .any(|&(other, other_ty)| other_ty != ty && self.share_layout(entry, other))
            },
        )
    }

    fn share_layout(&self, a: EntryName<'_>, b: EntryName<'_>) -> bool {
        let can_pair = a.0 != b.0 && a.0 != Stage::Compute && b.0 != Stage::Compute;
        !self.is_per_entry() || a == b || can_pair && !self.apart.contains(&[a, b])
    }
}
