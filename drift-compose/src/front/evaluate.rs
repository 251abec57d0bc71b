//! Evaluates expressions of literals, as naga does for a const expression.
//!
//! Whatever naga would refuse has no value here. It then stays in the text, where naga reports it.

use crate::syntax::{Node, NodeKind, Provenance, TokenKind, Tree, expression};
use std::cmp::Ordering;
use std::ops::Range;

/// The value of a scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Bool(bool),
    /// An integer and its type, which is `None` for an abstract one.
    Int(i128, Option<IntType>),
    /// A float, and whether it is an `f32` rather than abstract.
    Float(f64, bool),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct IntType {
    bits: u32,
    is_signed: bool,
}

const I32: IntType = IntType { bits: 32, is_signed: true };
const U32: IntType = IntType { bits: 32, is_signed: false };
/// The range of an abstract integer.
const I64: IntType = IntType { bits: 64, is_signed: true };

impl IntType {
    fn wrap(self, value: i128) -> i128 {
        let unused = i128::BITS - self.bits;
        match self.is_signed {
            true => value << unused >> unused,
            false => ((value as u128) << unused >> unused) as i128,
        }
    }
}

/// `value`, if its type can hold it.
fn int(value: i128, ty: Option<IntType>) -> Option<Scalar> {
    (ty.unwrap_or(I64).wrap(value) == value).then_some(Scalar::Int(value, ty))
}

/// An overflow wraps a concrete integer, and is a mistake in an abstract one.
fn wrapping(value: i128, ty: Option<IntType>) -> Option<Scalar> {
    int(ty.map_or(value, |ty| ty.wrap(value)), ty)
}

fn float(value: f64, is_f32: bool) -> Option<Scalar> {
    let value = if is_f32 { f64::from(value as f32) } else { value };
    value.is_finite().then_some(Scalar::Float(value, is_f32))
}

/// The value of the expression that is all of `range`, if it names nothing. One that a stand-in
/// would compute otherwise has none, so that it stays in the text and the build can refuse it.
pub(super) fn evaluate(tree: &Tree, range: Range<usize>) -> Option<Scalar> {
    // Even an operand that a short circuit passes over must be spelt right.
    let mut operands = tree.tokens[range.clone()].iter().filter(|t| t.kind != TokenKind::Punct);
    if operands.any(|token| literal(token.str()).is_none()) {
        return None;
    }
    let node = expression(tree, range.clone()).ok().filter(|node| node.range == range)?;
    let [constant, at_run_time] = [false, true]
        .map(|as_stand_in| Evaluator { tree, names: &|_| None, as_stand_in }.value(&node));
    constant.filter(|&constant| {
        at_run_time.is_none_or(|other| binary("==", constant, other) == Some(Scalar::Bool(true)))
    })
}

/// The value of a const expression of scalars, in which `names` gives the value of each name.
pub(crate) fn constant_value(
    tree: &Tree,
    node: &Node,
    names: &dyn Fn(&str) -> Option<Scalar>,
) -> Option<Scalar> {
    Evaluator { tree, names, as_stand_in: false }.value(node)
}

struct Evaluator<'a> {
    tree: &'a Tree,
    names: &'a dyn Fn(&str) -> Option<Scalar>,
    /// Whether the values of dynamic features are known only at run time.
    as_stand_in: bool,
}

impl Evaluator<'_> {
    fn value(&self, node: &Node) -> Option<Scalar> {
        let first = self.tree.text(node.range.start);
        match (node.kind, &node.children[..]) {
            (NodeKind::Literal, _) => literal(first),
            (NodeKind::Identifier, []) => (self.names)(first),
            (NodeKind::Parenthesized, [inner]) => self.value(inner),
            (NodeKind::Unary, [operand]) => unary(first, self.value(operand)?),
            (NodeKind::Binary, [left, right]) => self.binary(left, right),
            _ => None,
        }
    }

    fn binary(&self, left: &Node, right: &Node) -> Option<Scalar> {
        let is_run_time = |node: &Node| {
            let mut tokens = self.tree.tokens[node.range.clone()].iter();
            self.as_stand_in && tokens.any(|token| token.provenance == Provenance::RunTimeFeature)
        };
        match (self.tree.text(left.range.end), self.value(left)?) {
            ("&&", decided @ Scalar::Bool(false)) | ("||", decided @ Scalar::Bool(true)) => {
                Some(decided)
            }
            // At run time an abstract integer is an `i32`, and a shift wraps.
            (operator @ ("<<" | ">>"), Scalar::Int(value, ty))
                if is_run_time(left) || is_run_time(right) =>
            {
                let (ty, Scalar::Int(count, _)) = (ty.unwrap_or(I32), self.value(right)?) else {
                    return None;
                };
                let count = count.rem_euclid(ty.bits.into());
                wrapping(if operator == "<<" { value << count } else { value >> count }, Some(ty))
            }
            (operator, left) => binary(operator, left, self.value(right)?),
        }
    }
}

fn unary(operator: &str, operand: Scalar) -> Option<Scalar> {
    match (operator, operand) {
        ("!", Scalar::Bool(value)) => Some(Scalar::Bool(!value)),
        ("~", Scalar::Int(value, ty)) => wrapping(!value, ty),
        ("-", Scalar::Int(value, ty)) if ty.is_none_or(|ty| ty.is_signed) => {
            int(ty.unwrap_or(I64).wrap(-value), ty)
        }
        ("-", Scalar::Float(value, is_f32)) => float(-value, is_f32),
        _ => None,
    }
}

fn literal(text: &str) -> Option<Scalar> {
    if let Ok(flag) = text.parse() {
        return Some(Scalar::Bool(flag));
    }
    let (digits, suffix) = text.split_at(text.find(['i', 'u', 'l']).unwrap_or(text.len()));
    let ty = match suffix {
        "" => None,
        "i" | "u" | "li" | "lu" => {
            Some(IntType { bits: 32 * suffix.len() as u32, is_signed: suffix.ends_with('i') })
        }
        _ => return None,
    };
    if let Some(hex) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        return int(u64::from_str_radix(hex, 16).ok()?.into(), ty);
    }
    let (digits, is_f32) = digits.strip_suffix('f').map_or((digits, false), |rest| (rest, true));
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    match (is_whole, is_f32, ty) {
        (true, ..) if digits.len() > 1 && digits.starts_with('0') => None,
        (true, false, _) => int(digits.parse::<u64>().ok()?.into(), ty),
        (_, true, None) => float(digits.parse::<f32>().ok()?.into(), true),
        (_, false, None) => float(digits.parse().ok()?, false),
        _ => None,
    }
}

/// Converts an abstract operand to the type of the other.
fn unify(left: Scalar, right: Scalar) -> Option<(Scalar, Scalar)> {
    let convert = |from, to| match (from, to) {
        (Scalar::Int(value, None), Scalar::Int(_, ty)) => int(value, ty),
        (Scalar::Int(value, None), Scalar::Float(_, true)) => float((value as f32).into(), true),
        (Scalar::Int(value, None), Scalar::Float(_, false)) => float(value as f64, false),
        (Scalar::Float(value, false), Scalar::Float(_, is_f32)) => float(value, is_f32),
        _ => Some(from),
    };
    Some((convert(left, right)?, convert(right, left)?))
}

/// The result of a binary operator.
pub(super) fn binary(operator: &str, left: Scalar, right: Scalar) -> Option<Scalar> {
    if matches!(operator, "<<" | ">>") {
        return shift(operator, left, right);
    }
    match unify(left, right)? {
        (Scalar::Bool(a), Scalar::Bool(b)) => match operator {
            "&&" | "&" => Some(Scalar::Bool(a && b)),
            "||" | "|" => Some(Scalar::Bool(a || b)),
            "==" | "!=" => compare(operator, a.cmp(&b)),
            _ => None,
        },
        (Scalar::Int(a, ty), Scalar::Int(b, other)) if ty == other => match operator {
            "+" => wrapping(a + b, ty),
            "-" => wrapping(a - b, ty),
            "*" => wrapping(a.wrapping_mul(b), ty),
            "/" => int(a.checked_div(b)?, ty),
            "%" => int(a.checked_div(b)?, ty).and(int(a % b, ty)),
            "&" => int(a & b, ty),
            "|" => int(a | b, ty),
            "^" => int(a ^ b, ty),
            _ => compare(operator, a.cmp(&b)),
        },
        (Scalar::Float(a, is_f32), Scalar::Float(b, _)) => match operator {
            "+" => float(a + b, is_f32),
            "-" => float(a - b, is_f32),
            "*" => float(a * b, is_f32),
            "/" => float(a / b, is_f32),
            "%" => float(a % b, is_f32),
            _ => compare(operator, a.partial_cmp(&b)?),
        },
        _ => None,
    }
}

fn shift(operator: &str, left: Scalar, right: Scalar) -> Option<Scalar> {
    let (Scalar::Int(value, ty), Scalar::Int(count, None | Some(U32))) = (left, right) else {
        return None;
    };
    match (operator, u32::try_from(count).ok()?) {
        (">>", 64..) if ty.is_none() => int(0, None),
        (_, count) if count >= ty.unwrap_or(I64).bits => None,
        ("<<", count) => int(value << count, ty),
        (_, count) => int(value >> count, ty),
    }
}

fn compare(operator: &str, order: Ordering) -> Option<Scalar> {
    super::value::satisfies(order, operator).map(Scalar::Bool)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::FileId;
    use crate::syntax::{group, lex, parse};
    use fastrand::Rng;

    fn operand(rng: &mut Rng, family: &[&str], depth: u32) -> String {
        const OPERATORS: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
        match rng.u32(0..if depth == 0 { 1 } else { 6 }) {
            0 | 1 => rng.choice(family).unwrap().to_string(),
            2 => format!("{} {}", rng.choice(["-", "~"]).unwrap(), operand(rng, family, depth - 1)),
            shape => {
                let [left, right] = [(); 2].map(|()| operand(rng, family, depth - 1));
                let joined = format!("{left} {} {right}", rng.choice(OPERATORS).unwrap());
                if shape == 3 { joined } else { format!("({joined})") }
            }
        }
    }

    fn condition(rng: &mut Rng, depth: u32) -> String {
        const FAMILIES: [&[&str]; 4] = [
            &["0", "1", "3", "31", "64", "0x7fffffff", "4294967296", "9223372036854775807", "02"],
            &["0u", "1u", "2", "31u", "32u", "0xffffffffu", "7u", "5"],
            &["0i", "1i", "2", "31", "2147483647i", "2147483648", "3u"],
            &["0.0", "0.1", "0.1f", "3", "2f", ".5", "1e30", "1e-3f", "16777217", "1.e300"],
        ];
        match rng.u32(0..if depth == 0 { 4 } else { 7 }) {
            0 => rng.bool().to_string(),
            1..4 => {
                let family = rng.choice(FAMILIES).unwrap();
                let operator = rng.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap();
                format!("{} {operator} {}", operand(rng, family, 2), operand(rng, family, 1))
            }
            4 => format!("!({})", condition(rng, depth - 1)),
            _ => {
                let operator = rng.choice(["&&", "||", "&", "|", "==", "!=", "^", "<"]).unwrap();
                format!(
                    "({}) {operator} ({})",
                    condition(rng, depth - 1),
                    condition(rng, depth - 1)
                )
            }
        }
    }

    #[test]
    fn seeded_conditions_have_the_value_that_naga_gives_them() {
        let (mut rng, mut decided, mut differences) = (Rng::with_seed(1), 0, Vec::new());
        for _ in 0..6000 {
            let condition = condition(&mut rng, 1);
            let nagas = [true, false].into_iter().find(|value| {
                let assertion = format!("const_assert {value} == ({condition});");
                std::panic::catch_unwind(|| naga::front::wgsl::parse_str(&assertion).is_ok())
                    .unwrap_or(false)
            });
            let text = format!("const_assert {condition};");
            let tree = parse(group(&lex(FileId(0), &text, 0..text.len()).0));
            let ours = evaluate(&tree, 1..tree.tokens.len() - 1);
            decided += usize::from(nagas.is_some());
            if ours != nagas.map(Scalar::Bool) {
                differences.push(format!("{condition}: {ours:?}, and in naga {nagas:?}"));
            }
        }
        differences.sort_by_key(String::len);
        assert!(differences.is_empty(), "{:.4000}", differences.join("\n"));
        assert!((2000..5000).contains(&decided), "{decided}");
    }
}
