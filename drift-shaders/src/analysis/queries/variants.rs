//! The variants in which a line is live, and those that a user may pick.

use super::cursor::Cursor;
use crate::analysis::checked::Usage;
use crate::analysis::index::{File, Region};
use crate::analysis::pick::Pick;
use crate::input::manifest::PlacedSwitches;
use crate::variants::{Guards, Space, enumerate};
use drift_compose::base::Span;
use drift_compose::front::Condition;
use drift_types::table::{Feature, Key, holds};
use fixedbitset::FixedBitSet;

/// More shaders than this are only counted.
const MOST_SHADERS: usize = 4;

/// A shader, and what there is to choose in it.
#[derive(Clone, Debug)]
pub struct ShaderChoices {
    /// Its name in its manifest.
    pub name: String,
    /// Each feature, with its values. The first is the default.
    pub features: Vec<(String, Vec<String>)>,
    /// A variant in which the cursor's line is live, if the shader may import its file and has one.
    pub here: Option<Pick>,
}

/// Such as "when `A && !B`: 2 of 8 variants of `lit`".
fn share(shader: &str, (features, keys): (&[Feature], &[Key]), inside: &FixedBitSet) -> String {
    let (space, count, total) = (Space::new(features, keys), inside.count_ones(..), keys.len());
    let when = match count == total {
        true => "always".into(),
        false => {
            format!("when `{}`", space.describe(inside, &space.subset(|at| !inside.contains(at))))
        }
    };
    format!("{when}: {count} of {total} variants of `{shader}`")
}

impl Cursor<'_> {
    /// The code that the cursor is on or that comes next on its line, or after a condition the first
    /// code of its branch. Also the innermost branch of that.
    fn code_here(&self, file: &File) -> Option<(Span, Option<usize>)> {
        // Where conditions do not pair up, their branches are a guess.
        if !file.module.document.faults.is_empty() {
            return None;
        }
        let line = file.source.line_around(self.offset);
        let on_line = file.tokens_before(line.start)..file.tokens_before(line.end);
        let mut at =
            file.tokens_before(self.offset).min(on_line.end.checked_sub(1)?).max(on_line.start);
        file.tokens.get(at).filter(|_| !on_line.is_empty())?;
        let is_code = |at: usize| {
            let start = file.tokens[at].span.start as usize;
            file.region_of(at).is_some_and(|(region, _)| *region == Region::Import)
                || file.views.iter().any(|view| view.token_at(start).is_some())
        };
        if file.tokens[on_line.start].is("#endif") {
            return None;
        }
        at = (at..file.tokens.len()).find(|&at| is_code(at))?;
        let end = file.tokens[at]
            .span
            .end
            .max(file.source.line_around(file.tokens[at].span.start as usize).end as u32);
        let import = file.region_of(at).and_then(|(_, range)| {
            let whole = file.tokens[range.start].span.to(file.tokens[range.end - 1].span);
            file.imports.iter().find(|import| whole.contains(import.span))
        });
        let span = file.tokens[at].span;
        let branch = import.map_or(file.branching.at(span.start as usize), |import| import.branch);
        // Code after it on the line may be in another branch.
        let same = file.tokens[at..].iter().take_while(|t| {
            t.span.end <= end && file.branching.at(t.span.start as usize) == branch
        });
        Some((same.last().map_or(span, |last| span.to(last.span)), branch))
    }

    /// For each shader that may import the file: its name, its switches and the condition on its
    /// keys for `branch`.
    fn conditions(
        &self,
        branch: Option<usize>,
    ) -> impl Iterator<Item = (usize, PlacedSwitches, Vec<drift_types::table::Condition>)> {
        let project = &self.snapshot.project;
        self.snapshot.shaders_with(self.id).filter_map(move |index| {
            let switches =
                PlacedSwitches::of_shader(&project.manifest, &project.manifest.shaders[index])
                    .ok()?;
            let condition = match branch {
                Some(at) => Guards::new(project.modules(), &switches, self.snapshot.roots(index))
                    .conditions(self.id)[at]
                    .clone(),
                None => vec![drift_types::table::Condition::Constant(true)],
            };
            Some((index, switches, condition))
        })
    }

    /// Sentences on the condition under which the line is live, and on how many variants have it.
    pub(super) fn liveness(&self) -> Vec<String> {
        let Some((file, (span, branch))) =
            self.file().and_then(|file| Some((file, self.code_here(file)?)))
        else {
            return Vec::new();
        };
        let written = file.branching.condition(branch);
        let is_import = file.region_of(file.tokens_before(span.start as usize)).is_some();
        let usage = self
            .checked
            .and_then(|checked| checked.usage.as_ref())
            .filter(|all| !all.is_empty() && !is_import);
        let used = usage
            .into_iter()
            .flatten()
            .map(|usage| (usage, usage.users(self.id, span.start..span.end)));
        let used = Vec::from_iter(used.filter(|(_, users)| !users.is_clear()));
        let shaders = Vec::from_iter(
            used.iter().filter_map(|(usage, users)| Some((usage.shader.as_ref()?, usage, users))),
        );
        let mut lines =
            Vec::from_iter(shaders.iter().take(MOST_SHADERS).map(|(name, usage, users)| {
                let Usage { switches, keys, is_sample, .. } = usage;
                match is_sample {
                    true => format!(
                        "Live in {} of the {} checked variants of `{name}`.",
                        users.count_ones(..),
                        keys.len()
                    ),
                    false => {
                        format!("Live {}.", share(name, (&switches.set.features, keys), users))
                    }
                }
            }));
        lines.extend(
            (shaders.len() > MOST_SHADERS)
                .then(|| format!("Live in {} more shaders.", shaders.len() - MOST_SHADERS)),
        );
        if used.is_empty() {
            lines.extend(usage.map(|_| "No variant uses this line.".to_owned()));
            lines.extend(
                written
                    .iter()
                    .flat_map(|written| self.by_conditions(file, written, branch, usage.is_some())),
            );
        }
        let is_said =
            |written: &String| lines.iter().any(|line| line.contains(&format!("when {written}")));
        let written =
            written.map(|written| format!("`{written}`")).filter(|written| !is_said(written));
        written
            .map(|written| format!("This line is under {written}."))
            .into_iter()
            .chain(lines)
            .collect()
    }

    /// The same from the conditions alone, which needs no build.
    fn by_conditions(
        &self,
        file: &File,
        written: &Condition,
        branch: Option<usize>,
        is_unused: bool,
    ) -> Vec<String> {
        let (project, mut is_defined) = (&self.snapshot.project, false);
        let definers = Vec::from_iter(
            self.snapshot.definers(file).map(|id| &project.modules().get(id).document.defines),
        );
        written.for_each_test(&mut |test| {
            is_defined |=
                test.names().any(|name| definers.iter().any(|all| all.contains_key(&name.text)))
        });
        let lines = self.conditions(branch).filter(|_| !is_defined).filter_map(
            |(index, switches, condition)| {
                let (spec, set) = (&project.manifest.shaders[index], &switches.set);
                let keys = (!spec.is_on_demand)
                    .then(|| enumerate(set, &spec.name, project.manifest.max_variants).ok())??;
                let mut inside = FixedBitSet::with_capacity(keys.len());
                inside.extend(
                    (0..keys.len()).filter(|&at| holds(&condition, &set.features, keys[at])),
                );
                let (name, verb) =
                    (&spec.name.value, if is_unused { "Its branch is taken" } else { "Live" });
                Some(match inside.is_clear() {
                    true => format!("{verb} in 0 of {} variants of `{name}`.", keys.len()),
                    false => format!("{verb} {}.", share(name, (&set.features, &keys), &inside)),
                })
            },
        );
        lines.take(MOST_SHADERS).collect()
    }

    /// The shaders of its project, those first that have a variant in which its line is live.
    pub fn shaders(&self) -> Vec<ShaderChoices> {
        let specs = &self.snapshot.project.manifest.shaders;
        let mut shaders = Vec::from_iter(specs.iter().map(|spec| {
            let features = spec.features.iter().map(|spec| &spec.feature);
            let values = |feature: &Feature| {
                (0..feature.values.count()).map(|index| feature.values.label(index)).collect()
            };
            ShaderChoices {
                name: spec.name.value.clone(),
                features: features.map(|f| (f.name.clone(), values(f))).collect(),
                here: None,
            }
        }));
        let Some(file) = self.file() else { return shaders };
        let (span, branch) = self.code_here(file).unzip();
        for (index, switches, condition) in self.conditions(branch.flatten()) {
            let shader = &mut shaders[index];
            let mut usage = self.checked.iter().flat_map(|checked| checked.usage.iter().flatten());
            let usage = usage.find(|usage| usage.shader.as_ref() == Some(&shader.name));
            let user = usage.zip(span).and_then(|(usage, span)| {
                usage
                    .users(self.id, span.start..span.end)
                    .ones()
                    .map(|at| usage.keys[at])
                    .min_by_key(|key| key.count_ones())
            });
            let solver = switches.set.solver().and([&condition[..]]);
            let key = solver.any(user.unwrap_or(0), 0).ok();
            shader.here = key
                .map(|key| Pick { shader: shader.name.clone(), key: switches.set.describe(key) });
        }
        shaders.sort_by_key(|shader| shader.here.is_none());
        shaders
    }

    /// The variant that is picked in its project.
    pub fn picked(&self) -> Option<&Pick> {
        self.pick
    }
}
