//! Whether the enums and flags of a running program mean the same to an edited table.

use crate::table::Contents;
use std::collections::HashMap;

/// How the items of a module that is named `records`, as it is by default, start in a text.
const DEFAULT_MODULE: &str = "records__";

/// Says which constant of a record has another value in `new`.
pub(super) fn compare(old: &Contents, new: &Contents) -> Result<(), String> {
    let known: HashMap<&str, i64> = match old.record_constants {
        Some(stated) => stated.iter().copied().collect(),
        // A table does not say which module holds its records, so only the name can tell.
        None => constants(old).filter(|(name, _)| name.contains(DEFAULT_MODULE)).collect(),
    };
    for (name, value) in constants(new) {
        // A module of that name may be written by hand, and then differ between variants.
        let is_unchanged = || constants(old).any(|constant| constant == (name, value));
        if let Some(before) = known.get(name).filter(|&&before| before != value && !is_unchanged())
        {
            let name = name.rsplit("__").next().unwrap_or(name);
            return Err(format!("the record's constant `{name}` was {before}, and is now {value}"));
        }
    }
    Ok(())
}

/// The declarations that are written as a record's are: `const NAME: u32 = 3;`, or with `3u`
/// where naga_oil composed the text.
fn constants(contents: &Contents) -> impl Iterator<Item = (&str, i64)> {
    contents.table.declarations.iter().filter_map(|declaration| {
        let (name, rest) = declaration.strip_prefix("const ")?.split_once(':')?;
        let (_, value) = rest.trim_end().strip_suffix(';')?.split_once("= ")?;
        Some((name, value.trim_end_matches(['u', 'i']).parse().ok()?))
    })
}
