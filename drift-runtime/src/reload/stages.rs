//! Whether the states and dispatches of a running program suit an edited shader's entry points.

use crate::state::State;
use crate::table::ShaderRef;
use drift_types::reflect::{EntryPoint, Location, Override, Stage};
use drift_types::table::Program;

/// Says what `new` changes. `pairs` are each key's program in `old` and in `new`, and `states` are
/// those that the program has given `old` so far.
pub(super) fn compare(
    old: &ShaderRef,
    new: &ShaderRef,
    pairs: &[[Program; 2]],
    states: &[&State],
) -> Result<(), String> {
    for &[before, after] in pairs {
        let before = Vec::from_iter(old.entry_points_of(before));
        let after = Vec::from_iter(new.entry_points_of(after));
        for entry in before {
            let edited = after.iter().find(|other| is_same(entry, other));
            let edited =
                edited.ok_or_else(|| format!("the entry point `{}` is gone", entry.name))?;
            compare_entry_point(&[entry], edited, states)?;
        }
    }
    // This covers the keys that the rules did not allow before, and inputs that a variant gains.
    for edited in new.entry_points() {
        let forms = Vec::from_iter(old.entry_points().filter(|entry| is_same(entry, edited)));
        if !forms.is_empty() {
            compare_entry_point(&forms, edited, states)?;
        }
    }
    compare_overrides(old, new, pairs, states)
}

fn is_same(a: &EntryPoint, b: &EntryPoint) -> bool {
    a.name == b.name && a.stage == b.stage
}

/// `edited` must agree with one of the `forms` that it had before.
fn compare_entry_point(
    forms: &[&EntryPoint],
    edited: &EntryPoint,
    states: &[&State],
) -> Result<(), String> {
    let name = &edited.name;
    if forms.iter().all(|form| form.workgroup_size != edited.workgroup_size) {
        return Err(format!("the workgroup size of `{name}` changed"));
    }
    if forms.iter().all(|form| form.immediate_hash != edited.immediate_hash) {
        return Err(format!("the immediates of `{name}` changed"));
    }
    let (what, found) = match edited.stage {
        Stage::Vertex => {
            let before = Vec::from_iter(forms.iter().flat_map(|form| &form.inputs));
            // An input that moves to where there is no data reads nothing wrong: its keys fail, and
            // keep their old pipelines.
            let has_data = |input: &&Location| {
                let mut buffers = states.iter().flat_map(|state| &state.vertex_buffers);
                before.iter().any(|other| other.location == input.location)
                    || buffers.any(|buffer| buffer.supplies(input.location))
            };
            ("input", edited.inputs.iter().filter(has_data).find(|input| has_moved(&before, input)))
        }
        Stage::Fragment => {
            let before = Vec::from_iter(forms.iter().flat_map(|form| &form.outputs));
            ("output", edited.outputs.iter().find(|output| has_moved(&before, output)))
        }
        _ => return Ok(()),
    };
    found.map_or(Ok(()), |Location { name: member, location, .. }| {
        let member = if member.is_empty() { String::new() } else { format!(" `{member}`") };
        Err(format!("the {what}{member} of `{name}` is now at @location({location})"))
    })
}

fn has_moved(before: &[&Location], now: &Location) -> bool {
    let mut namesakes = before.iter().filter(|other| other.name == now.name).peekable();
    namesakes.peek().is_some() && namesakes.all(|other| other.location != now.location)
}

/// A state sets an override by name, and passes over a variant that lacks it. So one that is renamed
/// would fall to its default in silence.
fn compare_overrides(
    old: &ShaderRef,
    new: &ShaderRef,
    pairs: &[[Program; 2]],
    states: &[&State],
) -> Result<(), String> {
    let has = |overrides: &[&Override], name: &str| overrides.iter().any(|o| o.name == name);
    let all_before = Vec::from_iter(old.plain_overrides());
    let all_after = Vec::from_iter(new.plain_overrides());
    for &[before, after] in pairs {
        let after = Vec::from_iter(after.texts().flat_map(|text| new.overrides_of(text)));
        let added = after.iter().find(|o| has(&all_after, &o.name) && !has(&all_before, &o.name));
        let before = before.texts().flat_map(|text| old.overrides_of(text));
        for Override { name, scalar, .. } in before.filter(|o| has(&all_before, &o.name)) {
            let setter = || states.iter().find(|state| state.overrides.contains_key(name));
            let cause = match (after.iter().find(|other| other.name == *name), added) {
                (Some(edited), _) if edited.scalar == *scalar => continue,
                (Some(_), _) => "has another type".to_owned(),
                (None, Some(added)) => format!("is gone, and `{}` is new", added.name),
                (None, None) => match setter().filter(|_| !has(&all_after, name)) {
                    Some(state) => format!("is gone, and the state `{}` sets it", state.name),
                    None => continue,
                },
            };
            return Err(format!("the override `{name}` {cause}"));
        }
    }
    Ok(())
}
