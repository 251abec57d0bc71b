//! Finds the types that a slot has for one key. A layout cannot say, since `array<f32>` and
//! `array<u32>` share one.

use super::text;
use crate::sharing::Share;
use crate::table::Contents;
use drift_types::layout::Type;
use drift_types::order;
use drift_types::reflect::Binding;
use drift_types::table::{Feature, Key, Program};
use std::collections::HashMap;

/// One slot of a bind group, and whose it is.
pub(crate) struct Expected<'a> {
    pub contents: &'a Contents,
    /// `None` for a named group that is made for no pipeline in particular.
    pub share: Option<&'a Share>,
    pub slot: &'a Binding,
}

impl<'a> Expected<'a> {
    /// The binding that refuses a buffer of `record`, and the end of a sentence that says why.
    pub fn misfit(&self, record: &Type) -> Option<(&'a Binding, String)> {
        let mut first = None;
        for form in self.forms() {
            let mut layouts = self.contents.buffer_layouts.iter();
            let cause = match layouts.find(|(hash, _)| *hash == form.layout_hash) {
                Some(&(_, layout)) => {
                    drift_types::__private::misfit(record, &[layout])?.as_str().into()
                }
                None => text::misfit(record, form, &self.declarations())?,
            };
            first.get_or_insert((form, cause));
        }
        first
    }

    /// The fewest bytes that the key may need, where an on-demand shader's types share the slot.
    pub fn least_size(&self) -> Option<u64> {
        let shader = &self.share?.shader;
        (shader.on_demand.is_some() && shader.features.mask(Feature::is_type) != 0)
            .then(|| self.forms().iter().map(|form| form.min_size()).min().unwrap_or(0))
    }

    fn is_here(&self, other: &Binding) -> bool {
        (other.group, other.binding) == (self.slot.group, self.slot.binding)
    }

    /// The bindings that a buffer must suit one of. With none, nothing is known.
    fn forms(&self) -> Vec<&'a Binding> {
        let table = &self.contents.table;
        let mut any = Vec::from_iter(
            table
                .bindings
                .iter()
                .filter(|other| self.is_here(other) && other.name == self.slot.name),
        );
        let Some(share) = self.share else { return order::distinct(any) };
        let shader = &share.shader;
        let own = shader.entries.iter().flat_map(|entry| &entry.bindings);
        any.extend(own.map(|&at| &table.bindings[at as usize]).filter(|other| self.is_here(other)));
        match shader.checked()[0].get(shader.features.variant_key(share.key)) {
            Some(program) => Some(self.used_by(share, program)).filter(|used| !used.is_empty()),
            None => Some(self.foreseen(share)),
        }
        .unwrap_or_else(|| order::distinct(any))
    }

    fn used_by(&self, share: &Share, program: Program) -> Vec<&'a Binding> {
        let table = &self.contents.table;
        let entries =
            program.texts().flat_map(|text| share.shader.entries_of(text)).filter(|entry| {
                let point = table.entry_point(entry);
                share
                    .entries
                    .iter()
                    .any(|(stage, name)| (*stage, name) == (point.stage, &point.name))
            });
        let used =
            entries.flat_map(|entry| &entry.bindings).map(|&at| &table.bindings[at as usize]);
        order::distinct(used.filter(|binding| self.is_here(binding)))
    }

    /// The type for an on-demand key that the build did not check. It is known if all the checked
    /// keys that agree with this one on the features which are types have the same, or if one other
    /// feature decides it.
    fn foreseen(&self, share: &Share) -> Vec<&'a Binding> {
        let features = &share.shader.features;
        let checked = share.shader.checked()[0].iter().flat_map(|(key, program)| {
            self.used_by(share, program).into_iter().map(move |binding| (key, binding))
        });
        let checked = Vec::from_iter(checked);
        let decide = |mask: Key| {
            let mut seen = HashMap::new();
            let is_decided = checked.iter().all(|&(key, binding)| {
                seen.entry(key & mask).or_insert(binding).layout_hash == binding.layout_hash
            });
            seen.get(&(share.key & mask)).copied().filter(|_| is_decided)
        };
        let types = features.mask(Feature::is_type);
        let others = features.features.iter().map(|feature| types | feature.mask());
        [0, types].into_iter().chain(others).find_map(decide).into_iter().collect()
    }

    /// The declarations of the key's variant, or all of the table's.
    fn declarations(&self) -> Vec<&'a str> {
        let all = &self.contents.table.declarations;
        let own = self.share.and_then(|Share { shader, key, .. }| {
            let program = shader.variant(*key).ok()?;
            let indices = program.texts().flat_map(|text| shader.declarations_of(text));
            Some(indices.map(|at| all[at as usize].as_str()).collect())
        });
        own.unwrap_or_else(|| all.iter().map(String::as_str).collect())
    }
}
