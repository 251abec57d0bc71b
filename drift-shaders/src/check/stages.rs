//! Checks that a variant has the stages that it should, and that they fit each other.

use super::shader::{PackedShader, ShaderChecks};
use drift_compose::base::{Fault, Span};
use drift_compose::front::Guarded;
use drift_types::order;
use drift_types::reflect::{Location, Stage, Stages};
use drift_types::table::{Entry, GroupLayout, Program};
use rustc_hash::FxHashMap;

impl ShaderChecks<'_> {
    pub(super) fn pair_stages(&mut self, packed: &PackedShader<'_>) {
        let mut known = FxHashMap::default();
        for &(composed, program) in &packed.programs {
            let interfaces = packed.shader.interfaces_of(program);
            let (is_error, faults) =
                known.entry(interfaces).or_insert_with(|| self.stage_faults(packed, program));
            let findings =
                if *is_error { &mut self.report.errors } else { &mut self.report.warnings };
            faults.iter().for_each(|fault| findings.add(fault, packed.index, [composed.index]));
        }
    }

    /// Stages in one file may be meant for different pipelines, so a mismatch there is no error.
    fn stage_faults(&self, packed: &PackedShader<'_>, program: Program) -> (bool, Vec<Fault>) {
        let PackedShader { shader, spec, .. } = packed;
        let entries = || program.texts().flat_map(|text| shader.entries_of(text));
        let of =
            |stage| Vec::from_iter(entries().filter(|e| self.table.entry_point(e).stage == stage));
        let (vertices, fragments) = (of(Stage::Vertex), of(Stage::Fragment));
        if let Some(vertex) = spec.vertex.as_ref().filter(|_| vertices.is_empty()) {
            let fault = Fault::at(vertex.span, "this has no `@vertex` entry point");
            return (
                true,
                vec![Fault {
                    labels: self.hidden_entry_points(packed, 1, &[Stage::Vertex]),
                    ..fault
                }],
            );
        }
        if entries().next().is_none() {
            let fault =
                Fault::at(spec.source.span, format!("`{}` has no entry point", spec.name.value));
            return (
                true,
                vec![
                    Fault { labels: self.hidden_entry_points(packed, 0, Stage::ALL), ..fault }
                        .help("mark a function `@vertex`, `@fragment` or `@compute`"),
                ],
            );
        }
        let is_paired = spec.vertex.is_some();
        if !is_paired && (vertices.len(), fragments.len()) != (1, 1) {
            return (false, Vec::new());
        }
        let best = |fragment: &&Entry| {
            vertices.iter().map(|vertex| self.mismatches(vertex, fragment)).min_by_key(Vec::len)
        };
        (is_paired, fragments.iter().filter_map(best).flatten().collect())
    }

    /// The entry points that a condition can hide in a shader's root at index `root`.
    fn hidden_entry_points(
        &self,
        packed: &PackedShader<'_>,
        root: usize,
        stages: &[Stage],
    ) -> Vec<(Span, String)> {
        let module = self.project.modules().get(packed.job.composers[root].root().file);
        stages
            .iter()
            .flat_map(|stage| module.guarded(&stage.to_string(), &[Guarded::Stage], None))
            .collect()
    }

    fn span_of(&self, entry: &Entry) -> Span {
        self.entry_points[entry.entry_point as usize]
    }

    fn mismatches(&self, vertex: &Entry, fragment: &Entry) -> Vec<Fault> {
        let describe =
            |Location { scalar, components, interpolation, .. }: &Location| match components {
                1 => format!("`{scalar}` ({interpolation})"),
                _ => format!("`vec{components}<{scalar}>` ({interpolation})"),
            };
        let outputs = &self.table.entry_point(vertex).outputs;
        let inputs = self.table.entry_point(fragment).inputs.iter().filter_map(|input| {
            let (name, location, taken) = (&input.name, input.location, describe(input));
            let given = outputs.iter().find(|output| output.location == location).map(describe);
            let given = given.unwrap_or_else(|| "nothing".into());
            (given != taken && !input.interpolation.starts_with("per_vertex")).then(|| {
                format!("the fragment input `{name}` at @location({location}) is {taken}, and the vertex stage gives {given} there")
            })
        });
        let bindings = vertex.bindings.iter().chain(&fragment.bindings);
        let bindings: Vec<_> = bindings.map(|&at| &self.table.bindings[at as usize]).collect();
        let groups = order::distinct(bindings.iter().map(|binding| binding.group));
        let conflicts = groups.into_iter().filter_map(|group| {
            let slots = bindings.iter().filter(|binding| binding.group == group);
            let conflict =
                GroupLayout::union(slots.map(|binding| (*binding, Stages::default()))).err()?;
            Some(format!("the two stages cannot share a layout: {conflict}"))
        });
        let fault = |message| {
            Fault::at(self.span_of(fragment), message)
                .label(self.span_of(vertex), "the vertex stage")
        };
        inputs.chain(conflicts).map(fault).collect()
    }
}
