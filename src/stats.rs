//! `drift stats`: what a table holds, and what each feature adds to it.

use drift_shaders::Output;
use drift_types::table::{Coverage, Feature, Key, Limit, Program, Shader, Table, TableError};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// How many distinct texts the variants that `is_kept` picks have. A variant whose stages come
/// from two files counts once.
fn texts(shader: &Shader, is_kept: impl Fn(Key) -> bool) -> usize {
    let kept = shader.variants.iter().filter(|(key, _)| is_kept(*key));
    BTreeSet::from_iter(kept.map(|(_, program)| (program.text, program.vertex_text))).len()
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as "checked 640 variants of 1 shader".
pub fn summary(output: &Output) -> Result<String, TableError> {
    let table = Table::from_bytes(output.table_bytes())?;
    let listed = || table.shaders.iter().filter(|shader| shader.on_demand.is_none());
    let total = |part: fn(&Shader) -> usize| listed().map(part).sum();
    let mut built = count(total(|shader| shader.variants.keys.len()), "variant");
    if let stand_ins @ 1.. = total(|shader| shader.stand_ins.keys.len()) {
        built += &format!(" and {}", count(stand_ins, "stand-in"));
    }
    let all = format!("checked {built} of {}", count(listed().count(), "shader"));
    let sampled = Vec::from_iter(table.shaders.iter().filter_map(sample));
    let all = (sampled.is_empty() || listed().next().is_some()).then_some(all);
    Ok(Vec::from_iter(all.into_iter().chain(sampled)).join("\n"))
}

/// What was checked of an on-demand shader.
fn sample(shader: &Shader) -> Option<String> {
    let Coverage { declarations, branches, strength, combinations, random } =
        &shader.on_demand.as_ref()?.coverage;
    Some(format!(
        "sampled {} of `{}`, which is on demand: {} of {} branches in {}, {} of {} {strength}-way \
         combinations, {random} keys at random and {} prebuilt; other keys may fail",
        count(shader.checked()[0].keys.len(), "variant"),
        shader.name,
        branches[0],
        branches[1],
        count(*declarations as usize, "declaration"),
        combinations[0],
        combinations[1],
        shader.variants.keys.len(),
    ))
}

pub fn json(output: &Output) -> Result<String, TableError> {
    let table = Table::from_bytes(output.table_bytes())?;
    let shaders = table.shaders.iter().map(|shader| {
        let (variants, stand_ins) = (shader.variants.keys.len(), shader.stand_ins.keys.len());
        let counts = json!({ "variants": variants, "texts": texts(shader, |_| true), "stand_ins": stand_ins });
        let mut counts = counts;
        if let Some(demand) = &shader.on_demand {
            let Coverage { declarations, branches, strength, combinations, random } = &demand.coverage;
            counts["on_demand"] = json!({
                "features": shader.features.features.len(),
                "rules": shader.features.rules.len(),
                "checked": demand.checked.keys.len(),
                "declarations": declarations,
                "branches": branches,
                "strength": strength,
                "combinations": combinations,
                "random": random,
            });
        }
        (&shader.name, counts)
    });
    let shaders = BTreeMap::from_iter(shaders);
    Ok(format!("{}\n", json!({ "shaders": shaders, "table_bytes": output.table_bytes().len() })))
}

pub fn for_people(output: &Output) -> Result<String, TableError> {
    let table = Table::from_bytes(output.table_bytes())?;
    let mut page = String::new();
    for shader in &table.shaders {
        if let Some(sample) = sample(shader) {
            _ = writeln!(page, "{sample}\n");
            page += &grid(["group", "its layout depends on"], splits(shader));
            page += &grid(
                ["limit", "needs", "WebGPU", "WebGL2", "worst checked variant"],
                limits(&table, shader),
            );
            continue;
        }
        let counts = [
            count(shader.variants.keys.len(), "variant"),
            count(texts(shader, |_| true), "text"),
            count(shader.stand_ins.keys.len(), "stand-in"),
        ];
        _ = writeln!(page, "{}: {}\n", shader.name, counts.join(", "));
        let costs = shader.features.features.iter().map(|feature| cost(&table, shader, feature));
        page += &grid(["feature", "mode", "texts", "bytes", "bindings"], costs.collect());
        page +=
            &grid(["limit", "needs", "WebGPU", "WebGL2", "worst variant"], limits(&table, shader));
    }
    let wgsl: usize = table.declarations.iter().map(String::len).sum();
    let declarations = count(table.declarations.len(), "declaration");
    _ = writeln!(
        page,
        "table: {} bytes, for {declarations} in {wgsl} bytes of WGSL",
        output.table_bytes().len()
    );
    if let modules @ [_, ..] = &table.sources.modules[..] {
        let written = || modules.iter().filter(|module| !module.is_generated);
        let bytes: usize = written().map(|module| module.text.len()).sum();
        _ = writeln!(
            page,
            "It also holds {} in {bytes} bytes, to compose from.",
            count(written().count(), "module")
        );
    }
    page += "A feature's texts, bytes of WGSL and bindings are those that would go if it kept its default.\n";
    Ok(page)
}

/// The features that choose the layout of each group that has several.
fn splits(shader: &Shader) -> Vec<[String; 2]> {
    let row = |index: u32| {
        let features = shader.features.features.iter();
        let names =
            features.filter(|f| f.mask() & shader.split_mask(index) != 0).map(|f| &f.name[..]);
        [index.to_string(), Vec::from_iter(names).join(", ")]
    };
    (0..shader.groups.len() as u32).map(row).filter(|[_, names]| !names.is_empty()).collect()
}

fn cost(table: &Table, shader: &Shader, feature: &Feature) -> [String; 5] {
    let mut mode = String::from(if feature.is_override { "override" } else { "variant" });
    mode.extend(
        [(feature.dynamic, ", dynamic"), (feature.optional, ", optional")]
            .map(|(is, word)| if is { word } else { "" }),
    );
    let contents = |is_kept: &dyn Fn(Key) -> bool| {
        let kept = shader.variants.iter().filter(|(key, _)| is_kept(*key));
        let kept: BTreeSet<_> = kept.flat_map(|(_, program)| Program::texts(program)).collect();
        let declarations: BTreeSet<_> =
            kept.iter().flat_map(|&text| shader.declarations_of(text)).collect();
        let bytes =
            declarations.iter().map(|&at| table.declarations[at as usize].len()).sum::<usize>();
        let bindings =
            kept.iter().flat_map(|&text| shader.entries_of(text)).flat_map(|entry| &entry.bindings);
        let slots = bindings.map(|&at| &table.bindings[at as usize]).map(|b| (b.group, b.binding));
        [texts(shader, is_kept), bytes, BTreeSet::from_iter(slots).len()]
    };
    let (with, without) = (contents(&|_| true), contents(&|key| feature.get(key) == 0));
    let [texts, bytes, bindings] = std::array::from_fn(|at| format!("+{}", with[at] - without[at]));
    [feature.name.clone(), mode, texts, bytes, bindings]
}

fn limits(table: &Table, shader: &Shader) -> Vec<[String; 5]> {
    let mut worst = BTreeMap::<Limit, (u64, String)>::new();
    let mut seen = BTreeSet::new();
    let [variants, stand_ins] = shader.checked();
    let variants = variants.iter().map(|variant| (variant, false));
    for ((key, program), is_stand_in) in variants.chain(stand_ins.iter().map(|s| (s, true))) {
        let interfaces = shader.interfaces_of(program);
        if !seen.insert((interfaces, is_stand_in)) {
            continue;
        }
        let needs = table.needs_of(shader, program, is_stand_in && shader.stand_in_group.is_some());
        for (limit, need) in needs.iter() {
            let known = worst.entry(limit).or_default();
            if need > known.0 {
                let kind = if is_stand_in { "stand-in for " } else { "" };
                *known = (need, format!("{kind}{}", shader.features.describe(key)));
            }
        }
    }
    let row = |(limit, (need, variant)): (Limit, (u64, String))| {
        let share = |allowed: u64| match need * 100 {
            _ if need > allowed => format!("{allowed} (over)"),
            hundredfold => format!("{allowed} ({}%)", hundredfold / allowed),
        };
        [
            limit.name().into(),
            need.to_string(),
            share(limit.in_webgpu()),
            share(limit.in_webgl2()),
            variant,
        ]
    };
    worst.into_iter().map(row).collect()
}

/// Rows in columns under a heading. Nothing if there are no rows.
fn grid<const N: usize>(heading: [&str; N], mut rows: Vec<[String; N]>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, heading.map(str::to_owned));
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}"));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect::<String>() + "\n"
}
