//! The state of a table while it is packed.

use crate::base::Progress;
use crate::check::{Ledgers, ShaderChecks, Verdicts};
use crate::input::Project;
use crate::variants::Report;
use drift_compose::base::Span;
use drift_compose::reflect::{StructLayout, TypeLayout};
use drift_types::reflect::{Binding, EntryPoint, Override};
use drift_types::table::Table;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The lists that all shaders of a table share.
#[derive(Default)]
pub(super) struct Pools {
    pub(super) declarations: IndexSet<String>,
    /// Each with a place that declares it.
    pub(super) bindings: IndexMap<Binding, Span>,
    pub(super) entry_points: IndexMap<EntryPoint, Span>,
    pub(super) overrides: IndexSet<Override>,
    pub(super) structs: BTreeSet<StructLayout>,
    pub(super) buffers: BTreeMap<u32, TypeLayout>,
}

pub(crate) struct Packer<'a> {
    pub(super) project: &'a Project,
    pub(super) verdicts: &'a Verdicts,
    pub(super) ledgers: &'a Ledgers,
    pub(super) progress: &'a Progress,
    pub(super) report: &'a mut Report,
    pub(super) pools: Pools,
    /// Its shared lists are those of `pools`, as of the last shader that was added.
    pub(super) table: Table,
    /// For a named group and a slot, how far along the group's lineage the slot is declared.
    pub(super) slot_origins: FxHashMap<(String, u32), usize>,
}

impl<'a> Packer<'a> {
    pub fn new(
        project: &'a Project,
        verdicts: &'a Verdicts,
        ledgers: &'a Ledgers,
        progress: &'a Progress,
        report: &'a mut Report,
    ) -> Self {
        let (pools, table, slot_origins) = Default::default();
        Self { project, verdicts, ledgers, progress, report, pools, table, slot_origins }
    }

    /// The checks of a shader whose lists are in the table.
    pub(super) fn checks(&mut self) -> ShaderChecks<'_> {
        let Self { project, table, pools, verdicts, ledgers, progress, report, .. } = self;
        ShaderChecks {
            project,
            table,
            entry_points: &pools.entry_points,
            verdicts,
            ledgers,
            progress,
            report,
        }
    }

    /// Brings the table's shared lists up to date with the pools.
    pub(super) fn update_table(&mut self) {
        let Self { table, pools, .. } = self;
        table.bindings.extend(pools.bindings.keys().skip(table.bindings.len()).cloned());
        table
            .entry_points
            .extend(pools.entry_points.keys().skip(table.entry_points.len()).cloned());
        table.overrides.extend(pools.overrides.iter().skip(table.overrides.len()).cloned());
    }
}
