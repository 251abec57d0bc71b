//! Names the shaders after their files.

use heck::ToSnakeCase;
use std::collections::BTreeSet;

/// A name for each root: its file's, after as many of its folders as tell it from the others.
pub(super) fn shader_names(paths: &[&str]) -> Vec<String> {
    let name = |path: &str, depth: usize| {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let mut parts = Vec::from_iter(stem.rsplit('/').filter(|part| *part != "src").take(depth));
        parts.reverse();
        let name =
            parts.join("_").to_snake_case().replace(|c| !unicode_ident::is_xid_continue(c), "_");
        if name.contains(char::is_alphanumeric) { name } else { "shader".into() }
    };
    // Rust's names for a shader drop its underscores.
    let plain = |name: &str| name.replace('_', "");
    let mut taken = BTreeSet::new();
    let names = paths.iter().map(|path| {
        let is_unique = |&depth: &usize| {
            paths
                .iter()
                .filter(|other| plain(&name(other, depth)) == plain(&name(path, depth)))
                .count()
                == 1
        };
        let own = name(path, (1..=path.split('/').count()).find(is_unique).unwrap_or(1));
        let mut numbered =
            [own.clone()].into_iter().chain((2..).map(|number| format!("{own}_{number}")));
        numbered.find(|name| taken.insert(plain(name))).unwrap_or_default()
    });
    names.collect()
}
