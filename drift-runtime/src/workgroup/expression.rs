//! Evaluates a `@workgroup_size` that depends on overrides.
//!
//! A table holds only the default size, and wgpu does not tell a pipeline's. So this reads the
//! expression from drift's formatted WGSL, which has no comments, and in which only a top-level
//! declaration starts at the margin.

use super::value::Value;
use drift_types::reflect::{Override, Scalar};
use std::collections::HashMap;

/// How deeply expressions and the names in them may nest, so that any stack has room.
const MOST_NESTING: u32 = 64;

/// Binary operators, each before those that it starts with, and how tightly each binds.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 0),
    ("&&", 1),
    ("|", 2),
    ("^", 3),
    ("&", 4),
    ("==", 5),
    ("!=", 5),
    ("<<", 7),
    (">>", 7),
    ("<=", 6),
    (">=", 6),
    ("<", 6),
    (">", 6),
    ("+", 8),
    ("-", 8),
    ("*", 9),
    ("/", 9),
    ("%", 9),
];

/// The size of `entry`'s workgroups along `axis`. `overrides` are those of `wgsl`, each with the
/// value that the pipeline gives it.
pub(super) fn workgroup_size(
    wgsl: &str,
    entry: &str,
    axis: usize,
    overrides: &[(&Override, Option<Value>)],
) -> Option<u32> {
    let before = &wgsl[..wgsl.find(&format!("\nfn {entry}("))?];
    let rest = before.rsplit_once("@workgroup_size")?.1;
    let mut reader = Reader { wgsl, overrides, rest, known: HashMap::new(), depth: 0 };
    match reader.arguments()?.get(axis)? {
        &Value::Int(size) => size.try_into().ok(),
        _ => None,
    }
}

struct Reader<'a> {
    wgsl: &'a str,
    overrides: &'a [(&'a Override, Option<Value>)],
    /// What is still to be read.
    rest: &'a str,
    known: HashMap<&'a str, Value>,
    depth: u32,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.trim_start().strip_prefix(text).inspect(|rest| self.rest = rest).is_some()
    }

    /// A name or a number.
    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let is_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let is_decimal = is_number && !text.starts_with("0x") && !text.starts_with("0X");
        let mut last = ' ';
        let end = text.find(|c: char| {
            let follows_exponent = matches!(std::mem::replace(&mut last, c), 'e' | 'E');
            let is_sign = is_decimal && follows_exponent && matches!(c, '+' | '-');
            c.is_ascii() && !(c.is_alphanumeric() || c == '_' || is_number && c == '.' || is_sign)
        });
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn arguments(&mut self) -> Option<Vec<Value>> {
        self.eat("(").then_some(())?;
        let mut values = Vec::new();
        while !self.eat(")") {
            values.push(self.binary(0)?);
            self.eat(",");
        }
        Some(values)
    }

    fn binary(&mut self, loosest: u8) -> Option<Value> {
        let mut left = self.unary()?;
        loop {
            let next = OPERATORS.iter().find(|(text, _)| self.rest.trim_start().starts_with(text));
            let Some(&(operator, binds)) = next.filter(|(_, binds)| *binds >= loosest) else {
                return Some(left);
            };
            self.eat(operator);
            left = Value::apply(operator, &[left, self.binary(binds + 1)?])?;
        }
    }

    fn unary(&mut self) -> Option<Value> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MOST_NESTING)?;
        let value = match ["-", "!", "~"].into_iter().find(|operator| self.eat(operator)) {
            Some(operator) => Value::apply(operator, &[self.unary()?]),
            None => self.accessed(),
        };
        self.depth -= 1;
        value
    }

    fn accessed(&mut self) -> Option<Value> {
        let mut value = self.primary()?;
        loop {
            value = if self.eat(".") {
                value.member(self.word())?
            } else if self.eat("[") {
                let (Value::List(all), Value::Int(index), true) =
                    (value, self.binary(0)?, self.eat("]"))
                else {
                    return None;
                };
                all.into_iter().nth(index.try_into().ok()?)?
            } else {
                return Some(value);
            };
        }
    }

    fn primary(&mut self) -> Option<Value> {
        if self.rest.trim_start().starts_with('(') {
            return self.arguments()?.pop();
        }
        let word = self.word();
        if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return Value::literal(word);
        }
        if !self.rest.starts_with(['(', '<']) {
            return word.parse().ok().map(Value::Bool).or_else(|| self.named(word));
        }
        // A comparison has a blank before its `<`, and a template list has none.
        let (template, rest) = self.rest.split_at(self.rest.find('(')?);
        self.rest = rest;
        let (ty, arguments) = (self.resolved(word).to_owned() + template, self.arguments()?);
        let value = match (ty.as_bytes(), &arguments[..]) {
            ([b'v', b'e', b'c', len @ b'2'..=b'4', ..], _) => {
                let components = arguments.into_iter().flat_map(|argument| match argument {
                    Value::List(all) => all,
                    scalar => vec![scalar],
                });
                // One argument fills every component.
                let components = Vec::from_iter(components).into_iter().cycle();
                Value::List(components.take((len - b'0').into()).collect())
            }
            _ if ty == "array" || ty.starts_with("array<") => Value::List(arguments),
            (_, [only]) if scalar_of(&ty).is_some() => only.clone(),
            _ => return self.construct(&ty, &arguments).or_else(|| Value::apply(word, &arguments)),
        };
        scalar_of(&ty).map_or(Some(value.clone()), |scalar| value.convert(scalar))
    }

    /// A value of `ty`, if that is a struct. Each of its members has a line.
    fn construct(&self, ty: &str, arguments: &[Value]) -> Option<Value> {
        let body = self.wgsl.split_once(&format!("struct {ty} {{\n"))?.1;
        let members = body.lines().zip(arguments).map(|(line, value)| {
            let (head, ty) = line.trim_end_matches(',').split_once(": ")?;
            Some((head.rsplit(' ').next()?.to_owned(), self.typed(value.clone(), ty)?))
        });
        members.collect::<Option<_>>().map(Value::Members)
    }

    /// `value` as a `ty`, which may be empty.
    fn typed(&self, value: Value, ty: &'a str) -> Option<Value> {
        match scalar_of(self.resolved(ty)) {
            Some(scalar) => value.convert(scalar),
            None => Some(value),
        }
    }

    /// The stated type and the initialiser of the top-level declaration `keyword name`. The latter
    /// runs on to the end of the text.
    fn declaration(&self, keyword: &str, name: &str) -> Option<(&'a str, &'a str)> {
        let head = format!("{keyword} {name}");
        let (at, _) = self.wgsl.match_indices(&head).find(|&(at, _)| {
            let before = self.wgsl[..at].rsplit('\n').next().unwrap_or_default();
            !before.starts_with(' ') && self.wgsl[at + head.len()..].starts_with([':', ' ', ';'])
        })?;
        let rest = &self.wgsl[at + head.len()..];
        let (ty, rest) = rest.split_at(rest.find(['=', ';'])?);
        Some((ty.trim_matches([':', ' ']), rest.strip_prefix('=')?))
    }

    /// What `ty` is an alias of, or else itself.
    fn resolved(&self, mut ty: &'a str) -> &'a str {
        for _ in 0..MOST_NESTING {
            let Some((_, rest)) = self.declaration("alias", ty) else { break };
            ty = rest.split(';').next().unwrap_or_default().trim();
        }
        ty
    }

    fn named(&mut self, name: &'a str) -> Option<Value> {
        if let Some(value) = self.known.get(name) {
            return Some(value.clone());
        }
        let declared = self.overrides.iter().find(|(declared, _)| declared.name == name);
        let value = match declared {
            Some((declared, Some(given))) => given.convert(declared.scalar)?,
            _ => {
                let (ty, initialiser) =
                    self.declaration(if declared.is_some() { "override" } else { "const" }, name)?;
                let outer = std::mem::replace(&mut self.rest, initialiser);
                let value = self.binary(0).filter(|_| self.eat(";"))?;
                self.rest = outer;
                match declared {
                    Some((declared, _)) => value.convert(declared.scalar)?,
                    None => self.typed(value, ty)?,
                }
            }
        };
        self.known.insert(name, value.clone());
        Some(value)
    }
}

/// The scalar that a scalar, a vector or an array of either is made of, if `ty` says.
fn scalar_of(ty: &str) -> Option<Scalar> {
    let is_shape = |word: &&str| matches!(*word, "array" | "vec2" | "vec3" | "vec4");
    match ty.split(['<', '>', ',']).find(|word| !is_shape(word))? {
        "bool" => Some(Scalar::Bool),
        "u32" | "vec2u" | "vec3u" | "vec4u" => Some(Scalar::U32),
        "i32" | "vec2i" | "vec3i" | "vec4i" => Some(Scalar::I32),
        "f32" | "vec2f" | "vec3f" | "vec4f" => Some(Scalar::F32),
        _ => None,
    }
}
