//! The pages of an on-demand shader. Its texts are a function of its modules and its defines, so
//! those are pinned. Nothing here depends on which keys happened to be checked.

use super::layouts::{binding, features};
use drift_compose::demand::TableComposer;
use drift_compose::front::Choice;
use drift_types::table::{Constant, Group, OnDemand, Shader, Table, mask_of};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// A page for each module that the table holds.
pub(super) fn sources(table: &Table) -> impl Iterator<Item = (String, String)> {
    table.sources.modules.iter().filter(|module| !module.is_generated).map(|module| {
        let (mut page, mut depth) = (String::new(), 0usize);
        for line in module.text.lines().filter(|line| !line.is_empty()) {
            let own = depth.saturating_sub(line.starts_with(['}', ')']).into());
            _ = writeln!(
                page,
                "{}{line}",
                "    ".repeat(if line.starts_with('#') { 0 } else { own })
            );
            depth = (depth + line.matches(['{', '(']).count())
                .saturating_sub(line.matches(['}', ')']).count());
        }
        (format!("source-{}", module.shown_path), page)
    })
}

pub(super) fn shader(
    table: &Table,
    shader: &Shader,
    demand: &OnDemand,
    composer: &TableComposer,
) -> String {
    let set = &shader.features;
    let mut page = format!("variants: on demand\nprebuilt: {}\n", shader.variants.keys.len());
    for root in &demand.roots {
        _ = writeln!(page, "root {}", table.sources.modules[root.module as usize].shown_path);
    }
    // A new release of drift may compose the same modules otherwise.
    if let Ok(key) = set.solver().nearest(0, 0, 0) {
        let texts = composer.texts(shader, Choice::variant(set.variant_key(key)));
        let wgsl = String::from_iter(texts.iter().map(|text| text.wgsl(|_| true)));
        let hash = xxhash_rust::xxh3::xxh3_64(wgsl.as_bytes()) as u32;
        _ = writeln!(page, "text of {}: [{hash:08x}]", set.describe(key));
    }
    features(set, &mut page);
    for (name, constant) in &demand.constants {
        let value = match constant {
            Constant::Bool(flag) => flag.to_string(),
            Constant::Number(text) => text.clone(),
            Constant::Named(words, index) => words[*index as usize].clone(),
            Constant::Meant(.., wgsl) => wgsl.clone(),
            Constant::Off => continue,
        };
        _ = writeln!(page, "define {name}: {value}");
    }
    let mut used = BTreeMap::<_, (u32, BTreeSet<_>)>::new();
    for entry in &demand.uses {
        for &at in &entry.bindings {
            let form = &table.bindings[at as usize];
            let key = (form.group, form.binding, &form.name, &form.wgsl_type);
            let (smallest, stages) = used.entry(key).or_insert((at, BTreeSet::new()));
            if form.min_size() < table.bindings[*smallest as usize].min_size() {
                *smallest = at;
            }
            stages.insert(table.entry_point(entry).stage.to_string());
        }
    }
    for (index, group) in (0..).zip(&shader.groups) {
        if let Group::Named(named) = group {
            _ = writeln!(page, "\n@group({index}) is `{}`", table.groups[*named as usize].name);
            continue;
        }
        _ = writeln!(page, "\n@group({index})");
        for (_, (at, stages)) in used.iter().filter(|((group, ..), _)| *group == index) {
            binding(&table.bindings[*at as usize], &mut page);
            _ = writeln!(
                page,
                "    used in: {}",
                Vec::from_iter(stages.iter().cloned()).join(", ")
            );
            if let Some((_, condition)) = demand.conditions.iter().find(|(other, _)| other == at) {
                let mask = mask_of(condition, &set.features);
                let names =
                    set.features.iter().filter(|f| f.mask() & mask != 0).map(|f| &f.name[..]);
                _ = writeln!(page, "    depends on: {}", Vec::from_iter(names).join(", "));
            }
        }
    }
    page.extend(
        shader.stand_in_group.map(|index| format!("\n@group({index}) is the stand-in's\n")),
    );
    page
}

/// The texts of one key, the vertex file's first.
pub(super) fn pinned(
    table: &Table,
    shader: &Shader,
    key: u128,
    composer: &TableComposer,
) -> Result<Vec<String>, String> {
    shader.features.check(key).map_err(|error| error.to_string())?;
    let single = composer.program((table, shader), key, false)?;
    Ok(single.declarations.into_iter().rev().collect())
}
