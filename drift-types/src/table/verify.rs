//! Checks every index of a decoded table once, so that its readers can index without fear.

use super::contents::{Group, OnDemand, Programs, Shader, Table};
use super::features::{Condition, FeatureSet, Key};
use super::sources::Constant;

type Verdict = Result<(), &'static str>;

fn ensure(holds: bool, fault: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(fault) }
}

fn in_range<'a>(indices: impl IntoIterator<Item = &'a u32>, len: usize) -> Verdict {
    ensure(indices.into_iter().all(|&index| (index as usize) < len), "an index is out of range")
}

impl Table {
    pub(super) fn verify(&self) -> Verdict {
        for group in &self.groups {
            verify_features(&group.features)?;
            for (key, bindings) in &group.forms {
                verify_key(&group.features, *key)?;
                in_range(bindings, self.bindings.len())?;
            }
        }
        self.shaders.iter().try_for_each(|shader| self.verify_shader(shader))
    }

    fn verify_on_demand(&self, shader: &Shader, demand: &OnDemand) -> Verdict {
        ensure((1..=2).contains(&demand.roots.len()), "a shader has no root")?;
        for root in &demand.roots {
            let kept =
                root.kept_overrides.iter().map(|(_, module)| module).chain(&root.replacements);
            in_range(kept.chain([&root.module, &demand.generated]), self.sources.modules.len())?;
        }
        for (_, constant) in &demand.constants {
            if let Constant::Named(words, index) | Constant::Meant(words, index, _) = constant {
                in_range([index], crate::order::distinct(words).len())?;
            }
        }
        for (binding, condition) in &demand.conditions {
            in_range([binding], self.bindings.len())?;
            verify_condition(&shader.features, condition)?;
        }
        verify_programs(shader, &demand.checked)?;
        verify_programs(shader, &demand.checked_stand_ins)
    }

    fn verify_shader(&self, shader: &Shader) -> Verdict {
        verify_features(&shader.features)?;
        verify_programs(shader, &shader.variants)?;
        verify_programs(shader, &shader.stand_ins)?;
        for group in &shader.groups {
            match group {
                Group::Own { split } => in_range(split, shader.features.features.len())?,
                Group::Named(index) => in_range([index], self.groups.len())?,
            }
        }
        ensure(
            shader.stand_in_group.is_none_or(|group| group as usize == shader.groups.len()),
            "the stand-in's group is misplaced",
        )?;

        let mut highest_forms = Vec::new();
        for column in &shader.columns {
            ensure(column.len() == shader.texts.len(), "a column has the wrong length")?;
            highest_forms.push(column.iter().copied().max().unwrap_or(0) as usize);
        }
        for item in &shader.items {
            in_range(&item.forms, self.declarations.len())?;
            let highest = highest_forms.get(item.column as usize);
            ensure(highest.is_some_and(|&form| form <= item.forms.len()), "an item lacks a form")?;
        }

        if let Some(map) = &shader.source_map {
            let forms = shader.items.iter().map(|item| item.forms.len());
            ensure(map.forms.iter().map(Vec::len).eq(forms), "the source map lacks a form")?;
            in_range(map.forms.iter().flatten().flatten().map(|mark| &mark.file), map.files.len())?;
        }

        in_range(&shader.texts, shader.interfaces.len())?;
        for interface in &shader.interfaces {
            in_range(&interface.entries, shader.entries.len())?;
            in_range(&interface.overrides, self.overrides.len())?;
        }
        shader.on_demand.iter().try_for_each(|demand| self.verify_on_demand(shader, demand))?;
        for entry in shader.entries.iter().chain(shader.on_demand.iter().flat_map(|d| &d.uses)) {
            in_range([&entry.entry_point], self.entry_points.len())?;
            in_range(&entry.bindings, self.bindings.len())?;
            let groups = entry.bindings.iter().map(|&index| &self.bindings[index as usize].group);
            in_range(groups, shader.groups.len())?;
        }
        Ok(())
    }
}

fn verify_features(set: &FeatureSet) -> Verdict {
    for feature in &set.features {
        let shift = u32::from(feature.shift);
        let fits = shift < Key::BITS && shift + feature.bits() <= Key::BITS;
        ensure(fits && feature.values.count() > 0, "a feature does not fit in a key")?;
        let count = feature.values.count() as usize;
        let is_whole = feature.meanings.as_ref().is_none_or(|all| all.wgsl.len() == count);
        ensure(is_whole, "a feature's value has no meaning")?;
    }
    set.rules.iter().try_for_each(|rule| verify_condition(set, &rule.condition))
}

fn verify_condition(set: &FeatureSet, condition: &[Condition]) -> Verdict {
    for step in condition {
        if let Condition::Test(test) = step {
            let feature = set.features.get(test.feature as usize);
            let matches = feature.is_some_and(|f| f.values.count() as usize == test.holds.len());
            ensure(matches, "a rule tests an unknown feature")?;
        }
    }
    Ok(())
}

fn verify_key(set: &FeatureSet, key: Key) -> Verdict {
    let known = set.features.iter().all(|feature| feature.get(key) < feature.values.count());
    ensure(known, "a key holds an unknown value")
}

fn verify_programs(shader: &Shader, programs: &Programs) -> Verdict {
    let count = programs.keys.len();
    ensure(programs.keys.is_sorted_by(|a, b| a < b), "the keys are out of order")?;
    ensure(
        programs.texts.len() == count && [0, count].contains(&programs.vertex_texts.len()),
        "a key has no text",
    )?;
    programs.keys.iter().try_for_each(|&key| verify_key(&shader.features, key))?;
    in_range(programs.texts.iter().chain(&programs.vertex_texts), shader.texts.len())
}
