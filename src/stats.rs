//! `drift stats`: what a table holds, and what each feature adds to it.

use drift_shaders::Output;
use drift_types::table::{Feature, Key, Limit, Program, Shader, Table, TableError};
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
    let total = |part: fn(&Shader) -> usize| table.shaders.iter().map(part).sum();
    let mut built = count(total(|shader| shader.variants.keys.len()), "variant");
    if let stand_ins @ 1.. = total(|shader| shader.stand_ins.keys.len()) {
        built += &format!(" and {}", count(stand_ins, "stand-in"));
    }
    Ok(format!("checked {built} of {}", count(table.shaders.len(), "shader")))
}

pub fn json(output: &Output) -> Result<String, TableError> {
    let table = Table::from_bytes(output.table_bytes())?;
    let shaders = table.shaders.iter().map(|shader| {
        let (variants, stand_ins) = (shader.variants.keys.len(), shader.stand_ins.keys.len());
        let counts = json!({ "variants": variants, "texts": texts(shader, |_| true), "stand_ins": stand_ins });
        (&shader.name, counts)
    });
    let shaders = BTreeMap::from_iter(shaders);
    Ok(format!("{}\n", json!({ "shaders": shaders, "table_bytes": output.table_bytes().len() })))
}

pub fn for_people(output: &Output) -> Result<String, TableError> {
    let table = Table::from_bytes(output.table_bytes())?;
    let mut page = String::new();
    for shader in &table.shaders {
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
    page += "A feature's texts, bytes of WGSL and bindings are those that would go if it kept its default.\n";
    Ok(page)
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
    let variants = shader.variants.iter().map(|variant| (variant, false));
    for ((key, program), is_stand_in) in variants.chain(shader.stand_ins.iter().map(|s| (s, true)))
    {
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
