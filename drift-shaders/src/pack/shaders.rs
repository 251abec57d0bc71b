//! Packs the groups and shaders of a build, one after another.

use super::interfaces::Interfaces;
use super::packer::Packer;
use super::texts::{ItemSource, Texts};
use crate::check::{PackedShader, unused_by_every_shader};
use crate::input::manifest::ShaderSpec;
use crate::variants::{Job, Subject};
use drift_compose::base::Fault;
use drift_compose::link::ComposedShader;
use drift_compose::reflect::StructLayout;
use drift_types::table::{NamedGroup, Program, Programs, Shader, Table};

/// A table, and what else the later stages want to know of it.
pub(crate) struct Packed {
    pub table: Table,
    pub structs: Vec<StructLayout>,
    /// For each shader, where each of its items is from.
    pub origins: Vec<Vec<ItemSource>>,
}

impl Packer<'_> {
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
        self.report.warnings.extend(unused_by_every_shader(&self.project.manifest));
        self.update_table();
        self.table.declarations = self.pools.declarations.into_iter().collect();
        Packed { table: self.table, structs: self.pools.structs.into_iter().collect(), origins }
    }

    fn shader(&mut self, index: usize, job: &Job<'_>, spec: &ShaderSpec) -> Vec<ItemSource> {
        let named = self.listed_groups(spec);
        let (mut texts, mut interfaces) = (Texts::default(), Interfaces::new(job, spec, &named));
        let mut programs = Vec::new();
        for composed in &job.composed {
            let mut add = |text| {
                let text: &ComposedShader = text;
                if !self.verdicts.passes(text) {
                    return None;
                }
                match interfaces.of(text, self) {
                    Ok(interface) => Some(texts.add(text, interface)),
                    Err(faults) => {
                        let add =
                            |fault: &Fault| self.report.errors.add(fault, index, [composed.index]);
                        faults.iter().for_each(add);
                        None
                    }
                }
            };
            match composed.texts.iter().map(|text| add(text)).collect::<Vec<_>>()[..] {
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

        let mut packed = PackedShader { index, job, spec, shader, programs };
        self.lay_out(&mut packed, &named);
        self.checks().check(&packed);
        let origins = texts.store(&mut packed.shader, &mut self.pools.declarations);
        self.table.shaders.push(packed.shader);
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
