//! Shortens a draft, by stating once the defines that several shaders have.

use super::draft::{Draft, DraftShader, Entry};
use std::collections::BTreeMap;

/// Moves to the top each define that several shaders have, with its commonest value. One that a
/// shader has as a feature, defines itself or leaves unset stays where it is.
pub(super) fn share_defines(draft: &mut Draft) {
    let mut votes = BTreeMap::<String, Vec<Entry>>::new();
    for (name, entry) in
        draft.shaders.iter().filter(|s| s.failure.is_none()).flat_map(|shader| &shader.defines)
    {
        votes.entry(name.clone()).or_default().push(entry.clone());
    }
    for (name, entries) in votes.into_iter().filter(|(_, entries)| entries.len() > 1) {
        let is_otherwise = |shader: &DraftShader| {
            // A feature `MODE` declares names such as `MODE_FAST`.
            let declares = |feature: &String| {
                name.strip_prefix(feature)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
            };
            !shader.defines.contains_key(&name)
                && (shader.tested.contains(&name)
                    || shader
                        .features
                        .iter()
                        .any(|(feature, entry)| entry.value != "{}" && declares(feature)))
        };
        let commonest = entries
            .iter()
            .rev()
            .max_by_key(|entry| entries.iter().filter(|other| other.value == entry.value).count());
        let Some(shared) = commonest.filter(|_| !draft.shaders.iter().any(is_otherwise)) else {
            continue;
        };
        for shader in &mut draft.shaders {
            shader.defines.retain(|own, entry| *own != name || entry.value != shared.value);
        }
        draft.defines.insert(name, shared.clone());
    }
}
