//! Packs the groups and shaders of a build, one after another.

use super::interfaces::Interfaces;
use super::on_demand::DemandedLayouts;
use super::packer::Packer;
use super::sources::{StoredFiles, constants};
use super::texts::{ItemSource, Texts};
use crate::check::{PackedShader, unused_by_every_shader};
use crate::input::manifest::ShaderSpec;
use crate::variants::{Job, Subject};
use drift_compose::base::{Fault, Span};
use drift_compose::link::ComposedShader;
use drift_compose::reflect::{StructLayout, TypeLayout};
use drift_types::table::{Key, NamedGroup, OnDemand, Program, Programs, Shader, Table};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// A table, and what else the later stages want to know of it.
pub(crate) struct Packed {
    pub table: Table,
    pub structs: Vec<StructLayout>,
    /// The type of each buffer binding, by its `layout_hash`.
    pub buffers: BTreeMap<u32, TypeLayout>,
    /// For each shader, where each of its items is from, and then those of texts that it does not hold.
    pub origins: Vec<Vec<ItemSource>>,
}

impl Packer<'_> {
    /// Packs `jobs`, in which groups come before shaders. Texts that have failed are left out, so
    /// that the faults of the others are still found. The table is of use only with no errors.
    pub fn pack(mut self, jobs: &[Job<'_>]) -> Packed {
        let (mut origins, files) = (Vec::new(), StoredFiles::new(self.project, jobs));
        self.table.sources = files.sources(self.project);
        for (index, job) in jobs.iter().enumerate() {
            match job.plan.subject {
                Subject::Group(spec) => {
                    let group = self.named_group(index, job, spec);
                    self.table.groups.extend(group);
                }
                Subject::Shader(spec) => origins.push(self.shader(index, (job, spec), &files)),
            }
        }
        self.report.warnings.extend(unused_by_every_shader(&self.project.manifest));
        self.update_table();
        self.table.declarations = self.pools.declarations.into_iter().collect();
        let structs = self.pools.structs.into_iter().collect();
        Packed { table: self.table, structs, buffers: self.pools.buffers, origins }
    }

    fn shader(
        &mut self,
        index: usize,
        (job, spec): (&Job<'_>, &ShaderSpec),
        files: &StoredFiles,
    ) -> Vec<ItemSource> {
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
            source_map: self.project.manifest.has_source_map.then(Default::default),
            ..Shader::default()
        };
        let sites = std::mem::take(&mut interfaces.sites);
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
        if job.plan.is_on_demand() {
            self.put_on_demand(&mut packed, &sites, files);
        }
        self.checks().check(&packed);
        if let Some(sample) = &job.plan.sample {
            self.report.warnings.extend(sample.warnings.iter().cloned());
            keep_only(&mut packed.shader, &sample.prebuilt);
        }
        let origins = texts.store(self.project, &mut packed.shader, &mut self.pools.declarations);
        self.table.shaders.push(packed.shader);
        origins
    }

    /// Gives a shader what it needs to serve the keys that were not checked.
    fn put_on_demand(
        &self,
        PackedShader { job, spec, shader, .. }: &mut PackedShader<'_>,
        sites: &FxHashMap<u32, FxHashSet<Span>>,
        files: &StoredFiles,
    ) {
        let (project, table) = (self.project, &self.table);
        let layouts = DemandedLayouts { project, table, job, spec, shader, sites };
        let (uses, (conditions, groups)) = (layouts.uses(), layouts.conditions());
        shader.groups = groups;
        shader.on_demand =
            job.plan.sample.as_ref().zip(job.plan.generated).map(|(sample, generated)| OnDemand {
                roots: files.roots(job),
                generated: files.index(generated),
                constants: constants(project, job),
                checked: shader.variants.clone(),
                checked_stand_ins: shader.stand_ins.clone(),
                uses,
                conditions,
                coverage: sample.coverage.clone(),
            });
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

/// Drops all variants but those of `keys`, and the stand-ins that serve none of those.
fn keep_only(shader: &mut Shader, keys: &[Key]) {
    let only = |all: &Programs, wanted: BTreeSet<Key>| {
        let kept = Vec::from_iter(all.iter().filter(|(key, _)| wanted.contains(key)));
        Programs {
            keys: kept.iter().map(|(key, _)| *key).collect(),
            texts: kept.iter().map(|(_, program)| program.text).collect(),
            vertex_texts: kept.iter().filter_map(|(_, program)| program.vertex_text).collect(),
        }
    };
    let of_stand_ins = keys.iter().map(|&key| shader.features.stand_in_key(key));
    shader.stand_ins = only(&shader.stand_ins, of_stand_ins.collect());
    shader.variants = only(&shader.variants, keys.iter().copied().collect());
}
