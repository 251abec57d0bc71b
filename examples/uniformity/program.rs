//! Writes a random valid shader that may or may not break WGSL's rules of uniformity.

use fastrand::Rng;

const GLOBALS: &str = "
struct Fixed { a: u32, b: u32, c: u32, d: u32 }
alias Cell = ptr<function, u32>;
@group(0) @binding(0) var<uniform> fixed: Fixed;
@group(0) @binding(1) var<storage> table: array<u32>;
@group(0) @binding(2) var<storage, read_write> written: array<u32>;
@group(0) @binding(3) var picture: texture_2d<f32>;
@group(0) @binding(4) var filtering: sampler;
@group(0) @binding(5) var canvas: texture_storage_2d<r32uint, read_write>;
var<private> own: u32;
var<workgroup> tile: array<u32, 4>;
override tuned: u32 = 2;
fn through(p: ptr<private, u32>) -> u32 { return *p; }
";

/// What a statement may use and do where it stands.
#[derive(Clone, Default)]
struct Scope {
    values: Vec<String>,
    /// References to a `u32`, each with the variable that it is part of.
    places: Vec<(String, String)>,
    may_break: bool,
    may_continue: bool,
    may_return: bool,
    depth: u32,
}

struct Writer {
    rng: Rng,
    is_compute: bool,
    has_subgroups: bool,
    /// The functions so far. Each takes two values and two pointers.
    functions: usize,
    is_entry_point: bool,
    names: usize,
}

/// The program of a seed, and whether it uses subgroups.
pub fn program(seed: u64) -> (String, bool) {
    let mut rng = Rng::with_seed(seed);
    let (is_compute, has_subgroups) = (rng.bool(), rng.u8(..4) == 0);
    let mut writer =
        Writer { rng, is_compute, has_subgroups, functions: 0, is_entry_point: false, names: 0 };
    let mut text = writer.filter("", ";\n", 16) + GLOBALS;
    for _ in 0..writer.rng.u8(..4) {
        text += &writer.function();
    }
    (text + &writer.entry_point(), has_subgroups)
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn filter(&mut self, before: &str, after: &str, one_in: u8) -> String {
        let severity = self.pick(&["off", "info", "warning", "error"]);
        let rule = if self.has_subgroups && self.rng.bool() { "subgroup" } else { "derivative" };
        let filter = format!("{before}diagnostic({severity}, {rule}_uniformity){after}");
        if self.rng.u8(..one_in) == 0 { filter } else { String::new() }
    }

    fn function(&mut self) -> String {
        let places = ["p", "q"].map(|name| (format!("(*{name})"), name.into())).into();
        let values = vec!["a".into(), "b".into()];
        let mut scope = Scope { values, places, may_return: true, ..Scope::default() };
        let (filter, body) = (self.filter("@", " ", 6), self.statements(&mut scope, 4));
        let result = self.value(&scope, 1);
        self.functions += 1;
        let header = format!("f{}(a: u32, b: u32, p: Cell, q: Cell)", self.functions - 1);
        format!("{filter}fn {header} -> u32 {{\n{body}return {result};\n}}\n")
    }

    fn entry_point(&mut self) -> String {
        let mut inputs = match self.is_compute {
            true => vec![
                ("@builtin(workgroup_id) group: vec3u", "group.x"),
                ("@builtin(num_workgroups) groups: vec3u", "groups.y"),
                ("@builtin(local_invocation_index) lane: u32", "lane"),
            ],
            false => vec![("@location(0) @interpolate(flat) id: u32", "id")],
        };
        if self.has_subgroups {
            inputs.push(("@builtin(subgroup_size) width: u32", "width"));
            inputs.extend(self.is_compute.then_some(("@builtin(subgroup_id) part: u32", "part")));
        }
        inputs.retain(|_| self.rng.u8(..4) != 0);
        let (declared, used): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
        let mut parameters = declared.join(", ");
        let (mut record, mut prefix) = (String::new(), "");
        if !used.is_empty() && self.rng.u8(..5) == 0 {
            record = format!("struct Inputs {{ {parameters} }}\n");
            (parameters, prefix) = ("inputs: Inputs".into(), "inputs.");
        }
        self.is_entry_point = true;
        let mut scope = Scope {
            values: used.iter().map(|name| format!("{prefix}{name}")).collect(),
            places: ["x", "y"].map(|name| (name.into(), name.into())).into(),
            may_return: true,
            ..Scope::default()
        };
        let mut body = self.statements(&mut scope, 6);
        // Every function is called, since drift leaves out the others and Tint does not.
        for index in 0..self.functions {
            body = format!("{{ var c = 0u; var d = 0u; _ = f{index}(0u, 0u, &c, &d); }}\n{body}");
        }
        let (probe, demand) = (self.pick(&scope.places).0, self.demand(&scope));
        let stage = if self.is_compute { "@compute @workgroup_size(8)" } else { "@fragment" };
        format!(
            "{record}{stage} fn main({parameters}) {{\nvar x = 0u;\nvar y = 1u;\n{body}\
             if {probe} > 1u {{ {demand} }}\n}}\n"
        )
    }

    fn statements(&mut self, scope: &mut Scope, most: u32) -> String {
        (0..self.rng.u32(1..=most)).map(|_| self.statement(scope) + "\n").collect()
    }

    fn block(&mut self, scope: &Scope) -> String {
        let mut scope = Scope { depth: scope.depth + 1, ..scope.clone() };
        let body = self.statements(&mut scope, 2);
        let ending = if self.rng.u8(..3) == 0 { self.jump(&scope) } else { String::new() };
        format!("{{\n{body}{ending}}}")
    }

    fn jump(&mut self, scope: &Scope) -> String {
        match self.rng.u8(..5) {
            0 | 1 if scope.may_break => "break;".into(),
            2 if scope.may_continue => "continue;".into(),
            3 if scope.may_return && self.is_entry_point => "return;".into(),
            3 if scope.may_return => format!("return {};", self.value(scope, 1)),
            4 if !self.is_compute && scope.may_return => "discard;".into(),
            _ => String::new(),
        }
    }

    fn statement(&mut self, scope: &mut Scope) -> String {
        self.names += 1;
        let (name, value) = (format!("v{}", self.names), self.value(scope, 2));
        let (place, root) = self.pick(&scope.places);
        match self.rng.u8(..if scope.depth < 3 { 19 } else { 11 }) {
            0 => {
                scope.values.push(name.clone());
                format!("let {name} = {value};")
            }
            1 => {
                scope.places.push((name.clone(), name.clone()));
                format!("var {name} = {value};")
            }
            2 => {
                let index = self.index(scope, 1);
                scope.places.push((format!("{name}[{index}]"), name.clone()));
                scope.places.push((format!("{name}[1]"), name.clone()));
                format!("var {name}: array<u32, 2>;")
            }
            3 => {
                scope.places.push((format!("(*{name})"), root));
                format!("let {name} = &{place};")
            }
            4..=6 => format!("{place} = {value};"),
            7 => self.pick(&[format!("{place} |= {value};"), format!("{place}++;")]),
            8 | 9 => format!("_ = {};", self.call(scope, 1)),
            10 => self.demand(scope),
            11..=13 => {
                let mut text = format!("if {} {}", self.condition(scope, 1), self.block(scope));
                while self.rng.u8(..4) == 0 {
                    text += &format!(" else if {} {}", self.condition(scope, 1), self.block(scope));
                }
                if self.rng.bool() { format!("{text} else {}", self.block(scope)) } else { text }
            }
            14 => {
                let inner = Scope { may_break: true, ..scope.clone() };
                let (first, other) = (self.block(&inner), self.block(&inner));
                format!("switch {value} {{\ncase 1u, 2u {first}\ndefault {other}\n}}")
            }
            15 => self.block(scope),
            _ => self.any_loop(scope, &name),
        }
    }

    fn any_loop(&mut self, scope: &Scope, counter: &str) -> String {
        let mut inner = Scope { may_break: true, may_continue: true, ..scope.clone() };
        let condition = self.condition(scope, 1);
        match self.rng.u8(..4) {
            3 => {
                let header = self.pick(&["loop".into(), format!("while {condition}")]);
                let (body, place) = (self.block(&inner), self.pick(&scope.places).0);
                let (guard, value) = (self.condition(scope, 0), self.value(scope, 0));
                format!("{header} {{\nif {guard} {body}\n{place} = {value};\nbreak;\n}}")
            }
            0 => format!("while {condition} {}", self.block(&inner)),
            1 => {
                let (first, step) = (self.value(scope, 1), self.value(scope, 1));
                inner.places.push((counter.into(), counter.into()));
                let header =
                    format!("var {counter} = {first}; {counter} < 9u; {counter} |= {step}");
                format!("for ({header}) {}", self.block(&inner))
            }
            _ => {
                let body = self.block(&inner);
                let mut after = Scope { may_break: false, may_continue: false, ..inner };
                (after.may_return, after.depth) = (false, after.depth + 2);
                let mut continuing = self.statements(&mut after, 2);
                if self.rng.bool() {
                    continuing += &format!("break if {};", self.condition(&after, 1));
                }
                format!(
                    "loop {{\nif {condition} {{ break; }}\n{body}\ncontinuing {{\n{continuing}}}\n}}"
                )
            }
        }
    }

    fn demand(&mut self, scope: &Scope) -> String {
        let value = self.value(scope, 0);
        match (self.is_compute, self.rng.u8(..if self.has_subgroups { 6 } else { 3 })) {
            (_, 3) => format!("_ = subgroupShuffleXor(fixed.a, {value} & fixed.b);"),
            (_, 4..) => format!("_ = subgroupAdd({value});"),
            (true, 0) => format!("_ = workgroupUniformLoad(&tile[{}]);", self.index(scope, 0)),
            (true, _) => self.pick(&["workgroupBarrier();", "storageBarrier();"]).into(),
            (false, 0) => "_ = textureSample(picture, filtering, vec2f());".into(),
            (false, _) => format!("_ = {}(f32({value}));", self.pick(&["dpdx", "fwidthFine"])),
        }
    }

    fn condition(&mut self, scope: &Scope, depth: u32) -> String {
        if depth > 0 && self.rng.u8(..4) == 0 {
            let (left, right) = (self.condition(scope, 0), self.condition(scope, depth - 1));
            return format!("({left} {} {right})", self.pick(&["&&", "||"]));
        }
        format!("({} != fixed.c)", self.value(scope, 1))
    }

    /// A value that is no constant, so that it is never out of bounds.
    fn index(&mut self, scope: &Scope, depth: u32) -> String {
        format!("{} & fixed.d", self.value(scope, depth.saturating_sub(1)))
    }

    fn call(&mut self, scope: &Scope, depth: u32) -> String {
        let (first, second) = (self.value(scope, depth - 1), self.value(scope, depth - 1));
        let ((p, p_root), (q, q_root)) = (self.pick(&scope.places), self.pick(&scope.places));
        // WGSL refuses two pointers into one variable.
        if self.functions == 0 || p_root == q_root {
            return format!("max({first}, {second})");
        }
        format!("f{}({first}, {second}, &{p}, &{q})", self.rng.usize(..self.functions))
    }

    fn value(&mut self, scope: &Scope, depth: u32) -> String {
        match self.rng.u8(..if depth > 0 { 40 } else { 26 }) {
            0..=4 if !scope.values.is_empty() => self.pick(&scope.values),
            5..=14 => self.pick(&scope.places).0,
            15 => {
                let varying =
                    ["own", "written[0]", "through(&own)", "textureLoad(canvas, vec2(0)).x"];
                self.pick(&varying).into()
            }
            26..=29 => format!("({} ^ {})", self.value(scope, depth - 1), self.value(scope, 0)),
            30..=34 => self.call(scope, depth),
            35 => format!("table[{}]", self.index(scope, depth)),
            36 => format!("u32({})", self.condition(scope, depth - 1)),
            37 | 38 if self.has_subgroups => {
                let function = self.pick(&["subgroupMax", "subgroupInclusiveAdd", "subgroupOr"]);
                format!("{function}({})", self.value(scope, 0))
            }
            _ => {
                let fixed = [
                    "1u",
                    "fixed.a",
                    "tuned",
                    "arrayLength(&written)",
                    "textureDimensions(canvas).x",
                ];
                self.pick(&fixed).into()
            }
        }
    }
}
