//! What the checks of a whole shader are given.

use super::ledger::Ledgers;
use super::verdicts::Verdicts;
use crate::base::Progress;
use crate::input::Project;
use crate::input::manifest::ShaderSpec;
use crate::variants::{Composed, Job, Report};
use drift_compose::base::Span;
use drift_types::reflect::EntryPoint;
use drift_types::table::{Program, Shader, Table};
use indexmap::IndexMap;

/// One shader as a table has it, with what it was made from.
pub(crate) struct PackedShader<'a> {
    /// The index of its job.
    pub index: usize,
    pub job: &'a Job<'a>,
    pub spec: &'a ShaderSpec,
    pub shader: Shader,
    /// The variants and stand-ins that have passed every check so far.
    pub programs: Vec<(&'a Composed, Program)>,
}

/// Checks shaders whose texts are each valid.
pub(crate) struct ShaderChecks<'a> {
    pub project: &'a Project,
    /// It has the bindings, entry points, overrides and named groups that the shader refers to.
    pub table: &'a Table,
    /// The table's entry points, each with a place that declares it.
    pub entry_points: &'a IndexMap<EntryPoint, Span>,
    pub verdicts: &'a Verdicts,
    pub ledgers: &'a Ledgers,
    pub progress: &'a Progress,
    pub report: &'a mut Report,
}

impl ShaderChecks<'_> {
    /// Reports what is wrong with a shader's stages, override values, targets and manifest.
    pub fn check(&mut self, packed: &PackedShader<'_>) {
        self.pair_stages(packed);
        self.check_stand_in_values(packed);
        self.check_override_defaults(packed);
        if self.check_override_values(packed) && !packed.job.plan.is_partial {
            self.check_targets(packed);
            if packed.programs.len() == packed.job.composed.len() {
                self.lint(packed);
            }
        }
    }
}
