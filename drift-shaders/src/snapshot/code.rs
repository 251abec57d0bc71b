//! A page for each module: its declarations, each once, with the variants that have each line.

use super::merge::merge;
use crate::pack::ItemSource;
use crate::variants::Space;
use drift_types::table::{Programs, Shader, Table};
use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;

/// The variants or the stand-ins of a shader, with the text that each has from one root.
pub(super) struct Population<'a> {
    label: String,
    pub texts: &'a [u32],
    space: Space<'a>,
    described: RefCell<FxHashMap<[FixedBitSet; 2], String>>,
}

impl<'a> Population<'a> {
    pub fn of(shader: &'a Shader) -> Vec<Self> {
        let kinds = [("", &shader.variants), (" stand-ins", &shader.stand_ins)];
        let roots = kinds.into_iter().flat_map(|(kind, Programs { keys, texts, vertex_texts })| {
            [("", texts), (" vertex", vertex_texts)].map(|(root, texts)| (kind, root, keys, texts))
        });
        let population = |(kind, root, keys, texts): (_, _, &'a Vec<_>, &'a Vec<_>)| Self {
            label: format!("{}{root}{kind}", shader.name),
            texts,
            space: Space::new(&shader.features.features, keys),
            described: RefCell::default(),
        };
        roots.filter(|(.., texts)| !texts.is_empty()).map(population).collect()
    }

    /// A condition that holds where `verdict` is `Some(true)` and fails where it is `Some(false)`.
    /// `None` if it holds nowhere.
    pub fn condition(&self, verdict: impl Fn(usize) -> Option<bool>) -> Option<String> {
        let sets = [true, false].map(|side| self.space.subset(|at| verdict(at) == Some(side)));
        let mut described = self.described.borrow_mut();
        let words = described
            .entry(sets.clone())
            .or_insert_with(|| self.space.describe(&sets[0], &sets[1]).to_string());
        (!sets[0].is_clear()).then(|| words.clone())
    }
}

/// Such as `lit, depth: INSTANCED; lit stand-ins: always`.
pub(super) fn by_population<'a>(
    conditions: impl Iterator<Item = (&'a Population<'a>, Option<String>)>,
) -> String {
    let mut alike = IndexMap::<String, Vec<&str>>::new();
    for (population, condition) in conditions {
        if let Some(condition) = condition {
            alike.entry(condition).or_default().push(&population.label);
        }
    }
    let parts =
        alike.iter().map(|(condition, labels)| format!("{}: {condition}", labels.join(", ")));
    parts.collect::<Vec<_>>().join("; ")
}

/// All that has one name in one module.
#[derive(Default)]
struct Declared<'a> {
    place: u32,
    forms: IndexSet<&'a str>,
    /// For each population that has it, by index, the form in each of its texts.
    uses: BTreeMap<usize, Vec<Option<usize>>>,
}

pub(super) fn modules(table: &Table, origins: &[Vec<ItemSource>]) -> Vec<(String, String)> {
    let mut populations = Vec::new();
    let mut modules = BTreeMap::<&str, BTreeMap<&str, Declared<'_>>>::new();
    for (shader, origins) in
        table.shaders.iter().zip(origins).filter(|(s, _)| s.on_demand.is_none())
    {
        let first = populations.len();
        populations.extend(Population::of(shader));
        for (item, origin) in shader.items.iter().zip(origins) {
            let column = &shader.columns[item.column as usize];
            let declared = modules.entry(&origin.module).or_default().entry(&origin.name);
            let declared =
                declared.or_insert_with(|| Declared { place: origin.place, ..Declared::default() });
            let forms = item.forms.iter().map(|&form| table.declarations[form as usize].as_str());
            let forms: Vec<_> = forms.map(|form| declared.forms.insert_full(form).0).collect();
            for (index, population) in populations.iter().enumerate().skip(first) {
                for (at, &text) in population.texts.iter().enumerate() {
                    if let Some(form) = column[text as usize].checked_sub(1) {
                        let uses = declared
                            .uses
                            .entry(index)
                            .or_insert_with(|| vec![None; population.texts.len()]);
                        uses[at] = Some(forms[form as usize]);
                    }
                }
            }
        }
    }
    let page = |(module, declarations): (&str, BTreeMap<&str, Declared<'_>>)| {
        let mut declarations: Vec<_> = declarations.into_values().collect();
        declarations.sort_by_key(|declared| declared.place);
        let texts: Vec<_> =
            declarations.iter().map(|declared| declared.text(&populations)).collect();
        (
            if module.is_empty() { "directives".into() } else { format!("module-{module}") },
            texts.join("\n"),
        )
    };
    modules.into_iter().map(page).collect()
}

/// A heading ends with a hash of what it covers. An edit anywhere under it then puts the heading
/// in the diff, which so says which variants are touched.
fn heading(condition: &str, covered: &str) -> String {
    format!("{condition}  [{:04x}]\n", xxhash_rust::xxh3::xxh3_64(covered.as_bytes()) as u16)
}

impl Declared<'_> {
    fn text(&self, populations: &[Population<'_>]) -> String {
        let users = || self.uses.iter().map(|(&index, uses)| (&populations[index], uses));
        let mut body = String::new();
        for run in
            merge(&Vec::from_iter(self.forms.iter().copied())).chunk_by(|a, b| a.forms == b.forms)
        {
            let lines: String = run.iter().flat_map(|line| [line.text, "\n"]).collect();
            if run[0].forms.len() == self.forms.len() {
                body += &lines;
                continue;
            }
            let has = |form: usize| run[0].forms.binary_search(&form).is_ok();
            let conditions: Vec<_> =
                users().map(|(p, uses)| (p, p.condition(|at| uses[at].map(has)))).collect();
            let condition = match &conditions[0].1 {
                Some(first)
                    if conditions.iter().all(|(_, other)| other.as_ref() == Some(first)) =>
                {
                    first.clone()
                }
                _ => by_population(conditions.into_iter()),
            };
            _ = writeln!(body, "#if {}{lines}#endif", heading(&condition, &lines));
        }
        let used =
            by_population(users().map(|(p, uses)| (p, p.condition(|at| Some(uses[at].is_some())))));
        format!("// {}{body}", heading(&used, &body))
    }
}
