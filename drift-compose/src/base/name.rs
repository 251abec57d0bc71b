//! Short strings, and suggestions for those that are misspelt.

use drift_types::order;
use rustc_hash::{FxHashMap, FxHashSet};

/// The text of a token, or a path. It is cheap to clone, and is freed with its last owner, so a
/// long-lived process keeps nothing of the shaders that it has dropped.
pub type Name = smol_str::SmolStr;
/// A map from names.
pub type NameMap<V> = FxHashMap<Name, V>;
/// A set of names.
pub type NameSet = FxHashSet<Name>;

/// The one of `known` that is nearest to `name`, if it could be a slip of the hand.
pub(crate) fn closest<S: AsRef<str>>(
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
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

/// Many names, of which a few can be found that a misspelt one may mean. Comparing it with all
/// would make a flood of unknown names take quadratic time.
#[derive(Default)]
pub(crate) struct NameIndex {
    by_start: Vec<Name>,
    by_end: Vec<Name>,
}

impl<'a> FromIterator<&'a Name> for NameIndex {
    fn from_iter<I: IntoIterator<Item = &'a Name>>(names: I) -> Self {
        let by_start = order::distinct(names.into_iter().cloned());
        let mut by_end = by_start.clone();
        order::sort_by(&mut by_end, |a, b| backwards(a, b));
        Self { by_start, by_end }
    }
}

fn backwards(a: &str, b: &str) -> std::cmp::Ordering {
    a.bytes().rev().cmp(b.bytes().rev())
}

impl NameIndex {
    /// Whether one of them is a path that starts with the segments of `path`, and has more.
    pub fn has_any_under(&self, path: &str) -> bool {
        let prefix = format!("{path}::");
        let next =
            self.by_start.get(self.by_start.partition_point(|name| name.as_str() < &*prefix));
        next.is_some_and(|name| name.starts_with(&prefix))
    }

    /// Those that start or end most like `name`, since a slip leaves one end or the other whole.
    /// Of a few names, that is all.
    pub fn near(&self, name: &str) -> impl Iterator<Item = &str> {
        const EACH_SIDE: usize = 64;
        let around =
            |at: usize| at.saturating_sub(EACH_SIDE)..(at + EACH_SIDE).min(self.by_start.len());
        let start = around(self.by_start.partition_point(|other| other.as_str() < name));
        let end = around(self.by_end.partition_point(|other| backwards(other, name).is_lt()));
        self.by_start[start].iter().chain(&self.by_end[end]).map(Name::as_str)
    }
}
