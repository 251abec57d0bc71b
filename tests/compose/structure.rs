//! No two modules of a crate use each other in a circle.
//!
//! A module counts with all that is under it, so this also keeps folders in one order. A parent is
//! a module like any other: it may use its children or be used by them, and not both.

use drift_compose::base::FileId;
use drift_compose::syntax::{Token, lex};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type ModulePath = Vec<String>;

/// The modules under `dir`, each with its text. Tests and generated code are left out.
fn modules(dir: &Path, prefix: &[String], found: &mut BTreeMap<ModulePath, String>) {
    for path in std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let own = [prefix, &[stem.to_owned()]].concat();
        if ["tests", "generated", "template"].contains(&stem) && (path.is_dir() || stem == "tests")
        {
            continue;
        } else if path.is_dir() {
            modules(&path, &own, found);
        } else if path.extension().is_some_and(|end| end == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            found.insert(
                if ["mod", "lib", "main"].contains(&stem) { prefix.to_vec() } else { own },
                code,
            );
        }
    }
}

/// The name of the module that a line declares.
fn declared_module(line: &str) -> Option<&str> {
    line.trim_start_matches("pub ").strip_prefix("mod ")?.split([';', ' ']).next()
}

/// Reads the path or the tree of paths that starts `tokens`, and adds each to `paths`.
fn read_paths(tokens: &mut &[Token], mut path: ModulePath, paths: &mut Vec<ModulePath>) {
    loop {
        match tokens.split_off_first() {
            Some(open) if open.is("{") => {
                while tokens.first().is_some_and(|next| !next.is("}")) {
                    read_paths(tokens, path.clone(), paths);
                    let len =
                        tokens.iter().position(|token| token.is(",") || token.is("}")).unwrap();
                    *tokens = &tokens[len + usize::from(tokens[len].is(","))..];
                }
                tokens.split_off_first();
                return;
            }
            Some(word) => path.push(word.str().into()),
            None => return,
        }
        if !tokens.first().is_some_and(|next| next.is("::")) {
            return paths.push(path);
        }
        tokens.split_off_first();
    }
}

/// The modules that `own` names in its paths.
fn used_by(own: &ModulePath, all: &BTreeMap<ModulePath, String>) -> BTreeSet<ModulePath> {
    // WGSL's lexer reads Rust well enough for this, once no string can be taken for a comment.
    let mut is_inline = false;
    let lines = all[own].lines().map(|line| {
        is_inline =
            is_inline && line != "}" || declared_module(line).is_some() && line.ends_with('{');
        line.replace("/*", "").replace("super::", if is_inline { "std::" } else { "super::" })
            + "\n"
    });
    let text: String = lines.collect();
    let (tokens, mut paths) = (lex(FileId(0), &text, 0..text.len()).0, Vec::new());
    let mut rest = &tokens[..];
    while let [before, first, colons, ..] = rest {
        rest = &rest[1..];
        if first.is_word()
            && colons.is("::")
            && !before.is("::")
            && !before.is("$")
            && !before.is("in")
        {
            read_paths(&mut rest, Vec::new(), &mut paths);
        }
    }
    let resolve = |path: ModulePath| {
        let mut target = if path[0] == "crate" { Vec::new() } else { own.clone() };
        for segment in path.iter().filter(|segment| !["crate", "self"].contains(&segment.as_str()))
        {
            match segment.as_str() {
                "super" => drop(target.pop()),
                _ if all.contains_key(&[&target[..], std::slice::from_ref(segment)].concat()) => {
                    target.push(segment.clone())
                }
                _ => break,
            }
        }
        target
    };
    paths.into_iter().map(resolve).filter(|target| target != own).collect()
}

/// A circle among the modules of the crate whose sources are in `dir`, if there is one.
fn circle(dir: &Path) -> Option<Vec<String>> {
    let mut all = BTreeMap::new();
    modules(dir, &[], &mut all);
    // A module that has no file of its name, such as a generated one, is no part of its parent.
    for (parent, text) in all.clone() {
        for name in text.lines().filter_map(declared_module) {
            all.entry([&parent[..], &[name.to_owned()]].concat()).or_default();
        }
    }
    let mut edges = BTreeSet::new();
    for from in all.keys() {
        for to in used_by(from, &all) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let sibling = |path: &ModulePath| {
                format!("crate::{}", path[..path.len().min(shared + 1)].join("::"))
            };
            edges.insert((sibling(from), sibling(&to)));
        }
    }
    // An edge is on no circle if nothing leads to its start, or nothing leads on from its end.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|e| e.1 == *from) && before.iter().any(|e| e.0 == *to)
        });
        if edges.len() == before.len() {
            return (!edges.is_empty())
                .then(|| edges.iter().map(|(from, to)| format!("{from} uses {to}")).collect());
        }
    }
}

#[test]
fn no_crate_has_a_circle_of_modules() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = std::fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path());
    let sources =
        folders.chain([root.to_owned()]).map(|dir| dir.join("src")).filter(|dir| dir.is_dir());
    let circles = Vec::from_iter(sources.map(|dir| (circle(&dir), dir)));
    assert!(circles.len() >= 7);
    assert!(circles.iter().all(|(circle, _)| circle.is_none()), "{circles:#?}");
}

#[test]
fn a_circle_is_found() {
    let with = |b: &str| {
        crate::tree::tree(&format!(
            "-- lib.rs\nmod a; mod b;\n-- a/mod.rs\nmod c; pub use c::C;\n-- a/c.rs\nuse crate::{{b::B, d}};\n-- b.rs\n{b}"
        ))
    };
    assert_eq!(circle(with("use std::fmt;").dir()), None);
    assert!(circle(with("fn f() { super::a::C::new(); }").dir()).is_some());
}
