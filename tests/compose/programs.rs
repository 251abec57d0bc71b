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
}

fn text(text: impl Into<String>) -> Piece {
    Piece::Text(text.into())
}

struct Generator {
    rng: Rng,
    items: Vec<Item>,
    /// How often a statement is wrong, from 0 to 1.
    fault_rate: f32,
}

impl Generator {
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
                    [vec![ty], around("(acc, ", self.expression(depth - 1), ").uv0")].concat()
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
                _ if depth < 2 && self.rng.f32() < self.fault_rate => {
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
                    let local = self.rng.choice(NAMES).unwrap();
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
                let value = Piece::If(1, 1, vec![text(format!("{number}u"))], vec![text("7u")]);
                (Kind::Const, vec![text("const "), own, text(" = "), value, text(";\n")])
            }
            (Kind::Private, _) => (
                Kind::Private,
                vec![text("var<private> "), own, text(format!(": u32 = {number};\n"))],
            ),
            (Kind::Alias, Some(target)) => {
                (Kind::Alias, vec![text("alias "), own, text(" = "), target, text(";\n")])
            }
            (Kind::Struct | Kind::Alias, _) => {
                (Kind::Struct, vec![text("struct "), own, text(" { v: u32, @size(8) uv0: u32 }\n")])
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
    pub fn new(seed: u64, fault_rate: f32) -> Self {
        let mut generator = Generator { rng: Rng::with_seed(seed), items: Vec::new(), fault_rate };
        for module in 0..MODULES.len() {
            let mut names = NAMES;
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
        Self { items: generator.items, main }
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
        let mut files = String::new();
        for (module, name) in MODULES.iter().enumerate() {
            let own =
                self.items.iter().filter(|item| item.module == module).map(|item| &item.pieces);
            let mut imports = BTreeSet::new();
            // Declarations may come in any order.
            let code = own.chain((*name == "main").then_some(&self.main)).rev();
            let code: String =
                code.map(|pieces| self.write(pieces, module, &mut imports)).collect();
            files += &format!(
                "\n-- {}.wgsl\n{}{code}",
                name.replace("::", "/"),
                String::from_iter(imports)
            );
        }
        tree(&format!(
            "{files}-- features\n{}",
            FLAGS.map(|flag| format!("{flag} = {{}}\n")).concat()
        ))
    }

    fn write(&self, pieces: &[Piece], module: usize, imports: &mut BTreeSet<String>) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Flag(flag) => format!("#{{{}}}", FLAGS[*flag]),
            Piece::Item(at, way) => self.refer(*at, *way, module, imports),
            Piece::If(mask, values, yes, no) => {
                let tested = FLAGS.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
                let tests = tested.map(|(bit, flag)| {
                    format!("{}{flag}", ["!", ""][(values >> bit & 1) as usize])
                });
                let (yes, no) = (self.write(yes, module, imports), self.write(no, module, imports));
                format!(
                    "\n#if {}\n{yes}\n#else\n{no}\n#endif\n",
                    Vec::from_iter(tests).join(" && ")
                )
            }
        };
        pieces.iter().map(piece).collect()
    }

    fn refer(&self, at: usize, way: u8, from: usize, imports: &mut BTreeSet<String>) -> String {
        let Item { module, name, .. } = self.items[at];
        let path = MODULES[module];
        // A bare import is safe only for the first item of its name, in a module with none of its own.
        let mut namesakes = self.items.iter().enumerate().filter(|(_, item)| item.name == name);
        let is_free = namesakes.clone().all(|(_, item)| item.module != from)
            && namesakes.next().unwrap().0 == at;
        let (import, written) = match way {
            _ if module == from => return name.into(),
            0 if is_free => (format!("{path}::{name}"), name.into()),
            1 => (format!("{path}::{{{name} as other{at}}}"), format!("other{at}")),
            2 => (format!("{path} as m{module}"), format!("m{module}::{name}")),
            _ => return format!("{path}::{name}"),
        };
        imports.insert(format!("#import {import}\n"));
        written
    }
}

#[test]
fn each_variant_computes_what_the_flat_program_does() {
    let mut results = BTreeSet::new();
    for seed in 0..24 {
        let program = Program::new(seed, 0.0);
        let table = program.in_modules().table();
        let shader = &table.shaders[0];
        assert_eq!(shader.variants.keys.len(), 1 << FLAGS.len());
        for (key, variant) in shader.variants.iter() {
            let (ours, flat) = (table.wgsl(shader, variant.text), program.flat(key as u32));
            let result = dispatch(&ours, "main", &[])[0];
            assert_eq!(
                result,
                dispatch(&flat, "main", &[])[0],
                "seed {seed}, key {key}:\n{ours}\n\n{flat}"
            );
            results.insert(result);
        }
    }
    assert!(results.len() > 100, "the programs should tell variants apart");
}
