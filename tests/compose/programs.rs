//! Seeded programs, cut into modules at random, compute what they compute as one flat file.
//!
//! The generator writes both texts itself. The flat one has no directive and no import, and never
//! passes through drift.

use crate::tree::{Tree, dispatch, tree};
use fastrand::Rng;
use std::collections::BTreeSet;

pub const FLAGS: [&str; 3] = ["A", "B", "C"];
const MODULES: [&str; 5] = ["base", "fx::one", "fx::one::two", "x__y", "main"];
/// Few names, so that modules, members and locals often share one, or share one with WGSL.
const NAMES: [&str; 10] = ["v", "uv0", "_t", "step", "höhe", "base__v", "two", "x", "abs", "size"];

/// Names that naga_oil can import, and that no member has.
const PLAIN_NAMES: [&str; 10] =
    ["a", "b", "gain", "lift", "tone", "hue", "mask", "tap", "fog", "n"];

/// What a program may contain.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// How often a statement is wrong, from 0 to 1.
    pub fault_rate: f32,
    /// Keeps to what naga_oil can compose.
    pub is_plain: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Const,
    Private,
    Function,
    Struct,
    Alias,
}

#[derive(Clone)]
enum Piece {
    Text(String),
    /// An item, and which of four ways names it from another module.
    Item(usize, u8),
    /// A flag, as a value.
    Flag(usize),
    /// Kept if the flags in the first mask are as in the second, else the other.
    If(u32, u32, Vec<Piece>, Vec<Piece>),
}

struct Item {
    module: usize,
    name: &'static str,
    kind: Kind,
    /// Where the name is declared is a `Piece::Item` too.
    pieces: Vec<Piece>,
}

pub struct Program {
    items: Vec<Item>,
    main: Vec<Piece>,
    is_plain: bool,
}

fn text(text: impl Into<String>) -> Piece {
    Piece::Text(text.into())
}

struct Generator {
    rng: Rng,
    items: Vec<Item>,
    rules: Rules,
}

impl Generator {
    fn names(&self) -> [&'static str; 10] {
        if self.rules.is_plain { PLAIN_NAMES } else { NAMES }
    }

    fn pick(&mut self, kinds: &[Kind]) -> Option<Piece> {
        let fitting = Vec::from_iter(
            (0..self.items.len()).filter(|&at| kinds.contains(&self.items[at].kind)),
        );
        Some(Piece::Item(self.rng.choice(fitting)?, self.rng.u8(0..4)))
    }

    fn expression(&mut self, depth: u32) -> Vec<Piece> {
        let literal = vec![text(format!("{}u", self.rng.u32(1..99)))];
        let around = |before: &str, inner: Vec<Piece>, after: &str| {
            [vec![text(before)], inner, vec![text(after)]].concat()
        };
        match self.rng.u32(0..if depth == 0 { 3 } else { 7 }) {
            0 => vec![text("acc")],
            1 => self.pick(&[Kind::Const, Kind::Private]).map_or(literal, |item| vec![item]),
            2 => around("u32(", vec![Piece::Flag(self.rng.usize(..FLAGS.len()))], ")"),
            3 => match self.pick(&[Kind::Function]) {
                Some(function) => {
                    [vec![function], around("(", self.expression(depth - 1), ")")].concat()
                }
                None => literal,
            },
            4 => match self.pick(&[Kind::Struct, Kind::Alias]) {
                Some(ty) => {
                    let member = if self.rules.is_plain { ").uv" } else { ").uv0" };
                    [vec![ty], around("(acc, ", self.expression(depth - 1), member)].concat()
                }
                None => literal,
            },
            _ => {
                let operator = self.rng.choice([" ^ ", " + ", " * ", " | "]).unwrap();
                [
                    around("((acc + ", self.expression(depth - 1), &format!("){operator}")),
                    self.expression(depth - 1),
                    vec![text(")")],
                ]
                .concat()
            }
        }
    }

    fn statements(&mut self, depth: u32) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for _ in 0..self.rng.u32(1..4) {
            let value = self.expression(2);
            pieces.extend(match self.rng.u32(0..if depth == 0 { 3 } else { 6 }) {
                _ if depth < 2 && self.rng.f32() < self.rules.fault_rate => {
                    let faults = [
                        "acc = 1.5;\n",
                        "acc += missing;\n",
                        "discard;\n",
                        "acc += u32(f16(acc));\n",
                        "acc = acc +;\n",
                    ];
                    vec![text(self.rng.choice(faults).unwrap())]
                }
                0 => match self.pick(&[Kind::Private]) {
                    Some(variable) => {
                        [vec![variable, text(" ^= ")], value, vec![text(";\n")]].concat()
                    }
                    None => vec![],
                },
                1 => {
                    let local = self.names()[self.rng.usize(..NAMES.len())];
                    [
                        vec![text(format!("{{ let {local} = "))],
                        value,
                        vec![text(format!("; acc += {local} >> 1u; }}\n"))],
                    ]
                    .concat()
                }
                2 => [vec![text("acc = acc * 31u + ")], value, vec![text(";\n")]].concat(),
                3 => {
                    let flag = Piece::Flag(self.rng.usize(..FLAGS.len()));
                    let (yes, no) = (self.statements(depth - 1), self.statements(depth - 1));
                    [
                        vec![text("if "), flag, text(" {\n")],
                        yes,
                        vec![text("} else {\n")],
                        no,
                        vec![text("}\n")],
                    ]
                    .concat()
                }
                _ => {
                    let mask = self.rng.u32(1..1 << FLAGS.len());
                    let mask = if self.rules.is_plain { 1 << mask.ilog2() } else { mask };
                    let (yes, no) = (self.statements(depth - 1), self.statements(depth - 1));
                    vec![Piece::If(mask, self.rng.u32(..) & mask, yes, no)]
                }
            });
        }
        pieces
    }

    fn item(&mut self, module: usize, name: &'static str) -> Item {
        let own = Piece::Item(self.items.len(), 0);
        let number = self.rng.u32(1..1000);
        let kinds =
            [Kind::Const, Kind::Private, Kind::Struct, Kind::Alias, Kind::Function, Kind::Function];
        let (kind, pieces) = match (self.rng.choice(kinds).unwrap(), self.pick(&[Kind::Struct])) {
            (Kind::Const, _) => {
                let with = |value: String| {
                    vec![text("const "), own.clone(), text(format!(": u32 = {value};\n"))]
                };
                (Kind::Const, vec![Piece::If(1, 1, with(number.to_string()), with("7".into()))])
            }
            (Kind::Private, _) => (
                Kind::Private,
                vec![text("var<private> "), own, text(format!(": u32 = {number};\n"))],
            ),
            (Kind::Alias, Some(target)) if !self.rules.is_plain => {
                (Kind::Alias, vec![text("alias "), own, text(" = "), target, text(";\n")])
            }
            (Kind::Struct | Kind::Alias, _) => {
                let last = if self.rules.is_plain { "uv" } else { "@size(8) uv0" };
                (
                    Kind::Struct,
                    vec![text("struct "), own, text(format!(" {{ v: u32, {last}: u32 }}\n"))],
                )
            }
            (Kind::Function, _) => {
                let head = vec![text("fn "), own, text("(seed: u32) -> u32 {\nvar acc = seed;\n")];
                (
                    Kind::Function,
                    [head, self.statements(2), vec![text("return acc;\n}\n")]].concat(),
                )
            }
        };
        Item { module, name, kind, pieces }
    }
}

impl Program {
    pub fn new(seed: u64, rules: Rules) -> Self {
        let mut generator = Generator { rng: Rng::with_seed(seed), items: Vec::new(), rules };
        for module in 0..MODULES.len() {
            let mut names = generator.names();
            generator.rng.shuffle(&mut names);
            for name in &names[..generator.rng.usize(1..5)] {
                let item = generator.item(module, name);
                generator.items.push(item);
            }
        }
        let mut main = vec![text("OUT; MAIN {\nvar acc = out[9];\n")];
        for at in 0..generator.items.len() {
            if generator.items[at].kind == Kind::Function {
                main.extend([
                    text("acc ^= "),
                    Piece::Item(at, generator.rng.u8(0..4)),
                    text("(acc);\n"),
                ]);
            }
        }
        main.extend(generator.statements(2));
        main.push(text("out[0] = acc;\n}\n"));
        Self { items: generator.items, main, is_plain: rules.is_plain }
    }

    /// The program for some flags, as plain WGSL.
    pub fn flat(&self, flags: u32) -> String {
        fn write(pieces: &[Piece], flags: u32) -> String {
            let piece = |piece: &Piece| match piece {
                Piece::Text(text) => text.clone(),
                Piece::Item(at, _) => format!("item{at}"),
                Piece::Flag(flag) => (flags >> flag & 1 == 1).to_string(),
                Piece::If(mask, values, yes, no) => {
                    write(if flags & mask == *values { yes } else { no }, flags)
                }
            };
            pieces.iter().map(piece).collect()
        }
        let all = self.items.iter().map(|item| &item.pieces).chain([&self.main]);
        tree(&String::from_iter(all.map(|pieces| write(pieces, flags)))).read("main.wgsl")
    }

    pub fn in_modules(&self) -> Tree {
        self.in_dialects(0)
    }

    /// With each module in WESL whose bit in `wesl` is set, and the others with directives.
    pub fn in_dialects(&self, wesl: u32) -> Tree {
        let mut files = String::new();
        for (module, name) in MODULES.iter().enumerate() {
            let own =
                self.items.iter().filter(|item| item.module == module).map(|item| &item.pieces);
            let is_wesl = wesl >> module & 1 == 1;
            let mut writer = Writer { program: self, module, is_wesl, imports: BTreeSet::new() };
            // Declarations may come in any order.
            let code = own.chain((*name == "main").then_some(&self.main)).rev();
            let code: String = code.map(|pieces| writer.write(pieces)).collect();
            let (path, imports) = (name.replace("::", "/"), String::from_iter(writer.imports));
            files +=
                &format!("\n-- {path}.{}\n{imports}{code}", if is_wesl { "wesl" } else { "wgsl" });
        }
        let files = format!(
            "{files}-- features\n{}",
            FLAGS.map(|flag| format!("{flag} = {{}}\n")).concat()
        );
        if wesl >> (MODULES.len() - 1) == 1 { crate::tree::wesl(&files) } else { tree(&files) }
    }
}

/// Writes one module of a program.
struct Writer<'a> {
    program: &'a Program,
    module: usize,
    is_wesl: bool,
    imports: BTreeSet<String>,
}

impl Writer<'_> {
    fn write(&mut self, pieces: &[Piece]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Flag(flag) if self.is_wesl => format!("constants::{}", FLAGS[*flag]),
            Piece::Flag(flag) => format!("#{{{}}}", FLAGS[*flag]),
            Piece::Item(at, way) => self.refer(*at, *way),
            Piece::If(mask, values, yes, no) => {
                let tested = FLAGS.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
                let tests = tested.map(|(bit, flag)| match values >> bit & 1 == 1 {
                    is_on if self.program.is_plain => format!("{flag} == {is_on}"),
                    is_on => format!("{}{flag}", if is_on { "" } else { "!" }),
                });
                let condition = Vec::from_iter(tests).join(" && ");
                let (yes, no) = (self.write(yes), self.write(no));
                match self.is_wesl {
                    true => format!("@if({condition}) {{\n{yes}}} @else {{\n{no}}}\n"),
                    false => format!("\n#if {condition}\n{yes}\n#else\n{no}\n#endif\n"),
                }
            }
        };
        pieces.iter().map(piece).collect()
    }

    fn refer(&mut self, at: usize, way: u8) -> String {
        let (items, from) = (&self.program.items, self.module);
        let Item { module, name, .. } = items[at];
        let anchor = match way % 2 {
            _ if !self.is_wesl => String::new(),
            0 => "package::".into(),
            _ => "super::".repeat(MODULES[from].split("::").count()),
        };
        let path = anchor + MODULES[module];
        // A bare import is safe only for the first item of its name, in a module with none of its own.
        let mut namesakes = items.iter().enumerate().filter(|(_, item)| item.name == name);
        let is_free = namesakes.clone().all(|(_, item)| item.module != from)
            && namesakes.next().unwrap().0 == at;
        let (import, written) = match way {
            _ if module == from => return name.into(),
            0 if is_free => (format!("{path}::{name}"), name.into()),
            1 => (format!("{path}::{{{name} as other{at}}}"), format!("other{at}")),
            2 => (format!("{path} as m{module}"), format!("m{module}::{name}")),
            _ => return format!("{path}::{name}"),
        };
        self.imports.insert(if self.is_wesl {
            format!("import {import};\n")
        } else {
            format!("#import {import}\n")
        });
        written
    }
}

/// What each variant of a tree's shader leaves first in `out`, by key.
pub fn results(tree: &Tree) -> Vec<u32> {
    let table = tree.table();
    let shader = &table.shaders[0];
    shader
        .variants
        .iter()
        .map(|(_, variant)| dispatch(&table.wgsl(shader, variant.text), "main", &[])[0])
        .collect()
}

#[test]
fn each_variant_computes_what_the_flat_program_does_in_either_dialect() {
    let mut seen = BTreeSet::new();
    for seed in 0..24 {
        let program = Program::new(seed, Rules::default());
        let flat = Vec::from_iter(
            (0..1 << FLAGS.len()).map(|key| dispatch(&program.flat(key), "main", &[])[0]),
        );
        let all = (1 << MODULES.len()) - 1;
        for wesl in [0, if seed % 2 == 0 { all } else { Rng::with_seed(seed).u32(1..all) }] {
            assert_eq!(results(&program.in_dialects(wesl)), flat, "seed {seed}, WESL in {wesl:b}");
        }
        seen.extend(flat);
    }
    assert!(seen.len() > 100, "the programs should tell variants apart");
}
