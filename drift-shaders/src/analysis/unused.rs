//! Finds the code of a file that no variant uses, or that one variant leaves out.

use super::checked::Checked;
use super::index::{File, Region, Snapshot};
use super::pick::Pick;
use crate::input::manifest::PlacedSwitches;
use crate::variants::Guards;
use drift_compose::base::Span;
use drift_compose::syntax::NodeKind;
use drift_types::table::{Unsolved, holds};
use rustc_hash::FxHashSet;

/// What one project says of a token. Several projects say the greatest of theirs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    /// It is no code, or nothing is known.
    Unknown,
    Unused,
    Used,
}

impl From<bool> for Use {
    fn from(is_used: bool) -> Self {
        if is_used { Self::Used } else { Self::Unused }
    }
}

/// For each branch of a file, whether some variant can take it. `None` if no shader has the file.
fn live_branches(snapshot: &Snapshot, file: &File, pick: Option<&Pick>) -> Option<Vec<bool>> {
    let project = &snapshot.project;
    let picked = pick.and_then(|pick| pick.find(project).ok());
    let mut live = None;
    for index in
        snapshot.shaders_with(file.id).filter(|&index| picked.as_ref().is_none_or(|p| p.0 == index))
    {
        let live = live.get_or_insert_with(|| vec![false; file.branching.list.len()]);
        if !live.contains(&false) {
            break;
        }
        let switches =
            PlacedSwitches::of_shader(&project.manifest, &project.manifest.shaders[index]).ok()?;
        let mut guards = Guards::new(project.modules(), &switches, snapshot.roots(index));
        for (is_live, condition) in live.iter_mut().zip(guards.conditions(file.id)) {
            *is_live = *is_live
                || match picked {
                    Some((.., key)) => holds(condition, &switches.set.features, key),
                    None => {
                        switches.set.solver().and([&condition[..]]).any(0, 0)
                            != Err(Unsolved::Impossible)
                    }
                };
        }
    }
    live
}

/// The use of each of a file's tokens, in the variant `pick` or else in any.
///
/// Where the build has failed, what its texts lack may be lost to an error. Then only the branches
/// that no key takes count as unused.
pub(super) fn uses(
    snapshot: &Snapshot,
    file: &File,
    checked: &Checked,
    pick: Option<&Pick>,
) -> Vec<Use> {
    let mut uses = vec![Use::Unknown; file.tokens.len()];
    // Where conditions do not pair up, their branches are a guess.
    if snapshot.project.manifest.shaders.is_empty() || !file.module.document.faults.is_empty() {
        return uses;
    }
    let indices =
        |span: Span| file.tokens_before(span.start as usize)..file.tokens_before(span.end as usize);
    let live = live_branches(snapshot, file, pick);
    let in_branch = |branch: Option<usize>| {
        live.as_ref().map_or(Use::Unknown, |live| branch.is_none_or(|at| live[at]).into())
    };
    let usage = if pick.is_some() {
        checked.picked.as_ref().map(std::slice::from_ref)
    } else {
        checked.usage.as_deref()
    };
    let used =
        usage.map(|all| FxHashSet::from_iter(all.iter().flat_map(|usage| usage.tokens(file.id))));

    for import in &file.imports {
        if let Some((Region::Import, range)) = file.region_of(indices(import.span).start) {
            let has_semicolon = file.tokens.get(range.end).is_some_and(|next| next.is(";"));
            uses[range.start - 1..range.end + usize::from(has_semicolon)]
                .fill(in_branch(import.branch));
        }
    }
    for view in &file.views {
        let tokens = &view.tree.tokens;
        for run in tokens.chunk_by(|a, b| {
            file.branching.at(a.span.start as usize) == file.branching.at(b.span.start as usize)
        }) {
            let verdict = match &used {
                Some(used) => run.iter().any(|token| used.contains(&token.span.start)).into(),
                None => in_branch(file.branching.at(run[0].span.start as usize)),
            };
            run.iter().for_each(|token| uses[indices(token.span)].fill(verdict));
        }
    }
    // Folding takes single tokens out of code that is used, so only whole constructs count.
    let Some(used) = used else { return uses };
    for view in &file.views {
        view.tree.root.children.iter().for_each(|item| {
            item.for_each(&mut |node| {
                use NodeKind::*;
                if !matches!(
                    node.kind,
                    Attribute | Visibility | DeclaredName | Parentheses | ReturnType | Directive
                ) {
                    // Its stretch may hold a used branch that is only in another view.
                    let own = indices(view.tree.span(node));
                    if !file.tokens[own.clone()]
                        .iter()
                        .any(|token| used.contains(&token.span.start))
                    {
                        uses[own].fill(Use::Unused);
                    }
                }
            })
        });
    }
    uses
}

/// The stretches of a file in which no token is used, and some are unused.
pub(super) fn stretches(file: &File, uses: &[Use]) -> Vec<Span> {
    let tokens = Vec::from_iter(
        file.tokens.iter().zip(uses).filter(|(_, verdict)| **verdict != Use::Unknown),
    );
    let runs = tokens.chunk_by(|a, b| a.1 == b.1).filter(|run| *run[0].1 == Use::Unused);
    runs.map(|run| run[0].0.span.to(run[run.len() - 1].0.span)).collect()
}
