//! Short strings, and suggestions for those that are misspelt.

use rustc_hash::{FxHashMap, FxHashSet};

/// The text of a token, or a path. It is cheap to clone, and is freed with its last owner, so a
/// long-lived process keeps nothing of the shaders that it has dropped.
pub type Name = smol_str::SmolStr;
/// A map from names.
pub type NameMap<V> = FxHashMap<Name, V>;
/// A set of names.
pub type NameSet = FxHashSet<Name>;

/// The one of `known` that is nearest to `name`, if it could be a slip of the hand.
pub fn closest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    const LONGEST_COMPARED: usize = 200;
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let lower = name.to_lowercase();
    let length = name.chars().count();
    let tolerance = (length / 3).max(usize::from(length > 1));
    known
        .into_iter()
        .filter_map(|candidate| {
            let candidate = candidate.as_ref();
            if candidate == name || candidate.len().abs_diff(name.len()) > 2 * tolerance {
                return None;
            }
            let distance = strsim::osa_distance(&lower, &candidate.to_lowercase());
            (distance <= tolerance).then(|| (distance, candidate.to_owned()))
        })
        .min()
        .map(|(_, candidate)| candidate)
}
