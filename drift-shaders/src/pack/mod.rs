//! From checked texts to a table, with the checks that need all of a shader's reflection.

mod bindings;
mod groups;
mod interfaces;
mod lints;
mod overrides;
mod split;
mod stages;
mod targets;
mod texts;

pub(crate) use texts::{Origin, with_stand_in_group};

use crate::cache::Ledgers;
use crate::compose::Unit;
use crate::diagnostic::{Fault, Span};
use crate::emit::StructLayout;
use crate::job::{Composed, Job, Subject};
use crate::manifest::ShaderSpec;
use crate::progress::Progress;
use crate::project::Project;
use crate::report::Report;
use crate::verify::Verdicts;
use drift_types::reflect::{Binding, EntryPoint, Override};
use drift_types::table::{NamedGroup, Program, Programs, Shader, Table};
use indexmap::{IndexMap, IndexSet};
use interfaces::Interfaces;
use std::collections::BTreeSet;
use texts::Texts;

/// A table, and what else the later stages want to know of it.
pub(crate) struct Packed {
    pub table: Table,
    pub structs: Vec<StructLayout>,
    /// For each shader, where each of its items is from.
    pub origins: Vec<Vec<Origin>>,
}

/// The lists that all shaders of a table share.
#[derive(Default)]
struct Pools {
    declarations: IndexSet<String>,
    /// Each with a place that declares it.
    bindings: IndexMap<Binding, Span>,
    entry_points: IndexMap<EntryPoint, Span>,
    overrides: IndexSet<Override>,
    structs: BTreeSet<StructLayout>,
}

pub(crate) struct Packer<'a> {
    project: &'a Project,
    verdicts: &'a Verdicts,
    ledgers: &'a Ledgers,
    progress: &'a Progress,
    report: &'a mut Report,
    pools: Pools,
    /// Its shared lists are those of `pools`, as of the last shader that was added.
    table: Table,
}

/// One shader while it is packed.
struct Packing<'a> {
    /// The index of its job.
    index: usize,
    job: &'a Job<'a>,
    spec: &'a ShaderSpec,
    shader: Shader,
    /// The variants and stand-ins that have passed every check so far.
    programs: Vec<(&'a Composed, Program)>,
}

impl<'a> Packer<'a> {
    pub fn new(
        project: &'a Project,
        verdicts: &'a Verdicts,
        ledgers: &'a Ledgers,
        progress: &'a Progress,
        report: &'a mut Report,
    ) -> Self {
        let (pools, table) = Default::default();
        Self { project, verdicts, ledgers, progress, report, pools, table }
    }

    /// Packs `jobs`, in which groups come before shaders. Texts that have failed are left out, so
    /// that the faults of the others are still found. The table is of use only with no errors.
    pub fn pack(mut self, jobs: &[Job<'_>]) -> Packed {
        let mut origins = Vec::new();
        for (index, job) in jobs.iter().enumerate() {
            match job.plan.subject {
                Subject::Group(spec) => {
                    let group = self.named_group(index, job, spec);
                    self.table.groups.extend(group);
                }
                Subject::Shader(spec) => origins.push(self.shader(index, job, spec)),
            }
        }
        self.report.warnings.extend(lints::unlisted_features(&self.project.manifest));
        self.update_table();
        self.table.declarations = self.pools.declarations.into_iter().collect();
        Packed { table: self.table, structs: self.pools.structs.into_iter().collect(), origins }
    }

    fn update_table(&mut self) {
        let Self { table, pools, .. } = self;
        table.bindings.extend(pools.bindings.keys().skip(table.bindings.len()).cloned());
        table
            .entry_points
            .extend(pools.entry_points.keys().skip(table.entry_points.len()).cloned());
        table.overrides.extend(pools.overrides.iter().skip(table.overrides.len()).cloned());
    }

    fn shader(&mut self, index: usize, job: &Job<'_>, spec: &ShaderSpec) -> Vec<Origin> {
        let named = self.listed_groups(spec);
        let (mut texts, mut interfaces) = (Texts::default(), Interfaces::new(job, spec, &named));
        let mut programs = Vec::new();
        for composed in &job.composed {
            let mut add = |unit| {
                let unit: &Unit = unit;
                if !self.verdicts.passes(unit) {
                    return None;
                }
                match interfaces.of(unit, self) {
                    Ok(interface) => Some(texts.add(unit, interface)),
                    Err(faults) => {
                        let add =
                            |fault: &Fault| self.report.errors.add(fault, index, [composed.index]);
                        faults.iter().for_each(add);
                        None
                    }
                }
            };
            match composed.units.iter().map(|unit| add(unit)).collect::<Vec<_>>()[..] {
                [Some(text)] => programs.push((composed, Program { text, vertex_text: None })),
                [Some(text), vertex_text @ Some(_)] => {
                    programs.push((composed, Program { text, vertex_text }))
                }
                _ => {}
            }
        }
        self.update_table();

        let mut shader = Shader {
            name: spec.name.value.clone(),
            features: job.plan.switches.set.clone(),
            texts: texts.interfaces(),
            ..Shader::default()
        };
        (shader.interfaces, shader.entries) = interfaces.into_lists();
        for (composed, program) in &programs {
            let Programs { keys, texts, vertex_texts } = match composed.choice.is_stand_in {
                true => &mut shader.stand_ins,
                false => &mut shader.variants,
            };
            keys.push(composed.choice.key);
            texts.push(program.text);
            vertex_texts.extend(program.vertex_text);
        }

        let mut packing = Packing { index, job, spec, shader, programs };
        self.lay_out(&mut packing, &named);
        self.pair_stages(&packing);
        if self.check_override_values(&packing) && !job.plan.is_partial {
            self.check_targets(&packing);
            if packing.programs.len() == job.composed.len() {
                self.lint(&packing);
            }
        }
        let origins = texts.store(&mut packing.shader, &mut self.pools.declarations);
        self.table.shaders.push(packing.shader);
        origins
    }

    /// The named groups that a shader lists, each with its index in the table.
    fn listed_groups(&mut self, spec: &ShaderSpec) -> Vec<(u32, NamedGroup)> {
        let mut listed = Vec::<(u32, NamedGroup)>::new();
        for name in &spec.groups {
            let mut groups = (0..).zip(&self.table.groups);
            let Some((at, group)) = groups.find(|(_, group)| group.name == name.value) else {
                continue;
            };
            match listed.iter().find(|(_, other)| other.index == group.index) {
                None => listed.push((at, group.clone())),
                Some((same, _)) if *same == at => {}
                Some((_, other)) => {
                    let NamedGroup { name: other, index, .. } = other;
                    let message =
                        format!("`{}` and `{other}` are both @group({index})", group.name);
                    self.report.errors.extend([Fault::at(name.span, message)]);
                }
            }
        }
        listed
    }
}
