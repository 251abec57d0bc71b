//! The one grammar of `#if`, `#elif` and rules.

use super::lex::{Kind, Token};
use crate::diagnostic::{Fault, Span};
use crate::limits;
use std::cmp::Ordering;
use std::sync::Arc;
use ustr::Ustr;

/// The value of a define or a feature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Bool(bool),
    /// As WGSL spells it, so that substitution changes no digit and keeps a suffix.
    Number(Ustr),
    /// One of a feature's words.
    Named {
        words: Arc<[Ustr]>,
        index: usize,
    },
    /// A name with no value here: false, or 0 beside a number.
    Off,
}

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        let whole = digits.strip_suffix(['u', 'i']).unwrap_or(digits);
        let int = match whole.strip_prefix("0x").or(whole.strip_prefix("0X")) {
            Some(hex) => u64::from_str_radix(hex, 16),
            None => whole.parse(),
        };
        int.ok().map(|int| Self::Int(sign * i128::from(int))).or_else(|| {
            let float: f64 = text.strip_suffix(['f', 'h']).unwrap_or(text).parse().ok()?;
            float.is_finite().then_some(Self::Float(float))
        })
    }

    fn compare(self, other: Self) -> Ordering {
        let float = |number| match number {
            Self::Int(int) => int as f64,
            Self::Float(float) => float,
        };
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(&b),
            _ => float(self).partial_cmp(&float(other)).unwrap_or(Ordering::Equal),
        }
    }
}

impl Value {
    /// The bool or number that all of `tokens` spell.
    pub fn literal(tokens: &[Token]) -> Option<Self> {
        let number = |text: &str| Number::parse(text).map(|_| Self::Number(text.into()));
        match tokens {
            [word] if word.is("true") || word.is("false") => Some(Self::Bool(word.is("true"))),
            [digits] if digits.kind == Kind::Number => number(digits.str()),
            [sign, digits] if sign.is("-") && digits.kind == Kind::Number => {
                number(&format!("-{}", digits.text))
            }
            _ => None,
        }
    }

    /// What `#{NAME}` becomes.
    pub fn spelling(&self) -> Option<&'static str> {
        match self {
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            Self::Number(text) => Some(text.as_str()),
            Self::Named { words, index } => Some(words[*index].as_str()),
            Self::Off => None,
        }
    }

    fn number(&self) -> Option<Number> {
        match self {
            Self::Number(text) => Number::parse(text),
            Self::Off => Some(Number::Int(0)),
            _ => None,
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Bool(_) | Self::Off => "a flag",
            Self::Number(_) => "a number",
            Self::Named { .. } => "a named value",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Name(Token),
    Literal(Value, Span),
}

/// The smallest part of a condition.
#[derive(Clone, Debug)]
pub(crate) enum Test {
    /// A name or a literal by itself.
    Truth(Operand),
    /// A name after `#ifdef`, or in `defined(...)`.
    Defined(Token),
    Compare(Operand, Token, Operand),
}

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Test(Test),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// Gives the value of a name, or the fault of testing it.
pub(crate) type Lookup<'a> = &'a dyn Fn(&Token) -> Result<Value, Fault>;

impl Operand {
    fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Literal(_, span) => *span,
        }
    }

    fn value(&self, lookup: Lookup<'_>) -> Result<Value, Fault> {
        match self {
            Self::Name(name) => lookup(name),
            Self::Literal(value, _) => Ok(value.clone()),
        }
    }

    /// Its value beside `other`, where a bare word may be one of `other`'s values.
    fn value_beside(&self, other: Option<&Value>, lookup: Lookup<'_>) -> Result<Value, Fault> {
        let (Self::Name(name), Some(Value::Named { words, .. })) = (self, other) else {
            return self.value(lookup);
        };
        if let Some(index) = words.iter().position(|word| *word == name.text) {
            return Ok(Value::Named { words: words.clone(), index });
        }
        lookup(name).ok().filter(|value| matches!(value, Value::Named { .. })).ok_or_else(|| {
            let known: Vec<_> = words.iter().map(Ustr::as_str).collect();
            Fault::at(name.span, format!("`{}` is not a value of this feature", name.text))
                .note(format!("its values are {}", known.join(", ")))
                .suggest(name.str(), known)
        })
    }
}

impl Test {
    /// The names that it mentions, words that are values included.
    pub fn names(&self) -> impl Iterator<Item = &Token> {
        fn name(operand: &Operand) -> Option<&Token> {
            if let Operand::Name(name) = operand { Some(name) } else { None }
        }
        let names = match self {
            Self::Truth(operand) => [name(operand), None],
            Self::Defined(token) => [Some(token), None],
            Self::Compare(left, _, right) => [name(left), name(right)],
        };
        names.into_iter().flatten()
    }

    pub fn holds(&self, lookup: Lookup<'_>) -> Result<bool, Fault> {
        match self {
            Self::Defined(name) => Ok(!matches!(lookup(name)?, Value::Bool(false) | Value::Off)),
            Self::Truth(operand) => match operand.value(lookup)? {
                Value::Bool(value) => Ok(value),
                Value::Named { words, .. } => {
                    Err(Fault::at(operand.span(), "a feature with named values is not a flag")
                        .help(format!("compare it with a value, as in `!= {}`", words[0])))
                }
                other => Ok(other.number().is_some_and(|n| n.compare(Number::Int(0)).is_ne())),
            },
            Self::Compare(left, operator, right) => compare(left, operator, right, lookup),
        }
    }
}

fn compare(
    left: &Operand,
    operator: &Token,
    right: &Operand,
    lookup: Lookup<'_>,
) -> Result<bool, Fault> {
    let (plain_left, plain_right) = (left.value(lookup).ok(), right.value(lookup).ok());
    let b = right.value_beside(plain_left.as_ref(), lookup);
    let a = match plain_left {
        Some(named @ Value::Named { .. }) => named,
        _ => left.value_beside(plain_right.as_ref(), lookup)?,
    };
    // A feature that this shader lacks equals none of its words, which are unknown here.
    if a == Value::Off && b.is_err() {
        return Ok(operator.is("!="));
    }
    let b = b?;
    let is_equality = operator.is("==") || operator.is("!=");
    let order = match (&a, &b) {
        (Value::Off, Value::Off) if matches!(right, Operand::Name(_)) => {
            return Ok(operator.is("!="));
        }
        (Value::Named { words, index }, Value::Named { words: others, index: other })
            if words == others =>
        {
            Some(index.cmp(other))
        }
        (Value::Bool(a), Value::Bool(b)) if is_equality => Some(a.cmp(b)),
        (Value::Bool(flag), Value::Off) | (Value::Off, Value::Bool(flag)) if is_equality => {
            Some(flag.cmp(&false))
        }
        _ => a.number().zip(b.number()).map(|(a, b)| a.compare(b)),
    };
    let order = order.ok_or_else(|| {
        let (a, b, operator) = (a.kind(), b.kind(), operator.text);
        Fault::at(left.span().to(right.span()), format!("`{operator}` cannot compare {a} with {b}"))
    })?;
    Ok(match operator.str() {
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        _ => order.is_ge(),
    })
}

impl Condition {
    /// Parses all of `tokens`. `whole` is blamed if they end too soon. With `by_definition`, as
    /// after `#ifdef`, a bare name asks whether it is defined.
    pub fn parse(tokens: &[Token], whole: Span, by_definition: bool) -> Result<Self, Fault> {
        let mut parser = Parser { rest: tokens, whole, by_definition };
        let condition = parser.any(0)?;
        match parser.rest {
            [] => Ok(condition),
            _ => Err(parser.expected("`&&`, `||` or the end of the condition")),
        }
    }

    /// Every test is evaluated, so that a mistake cannot hide behind a short circuit.
    pub fn holds(&self, lookup: Lookup<'_>, faults: &mut Vec<Fault>) -> bool {
        let mut count = |parts: &[Self]| parts.iter().filter(|p| p.holds(lookup, faults)).count();
        match self {
            Self::All(parts) => count(parts) == parts.len(),
            Self::Any(parts) => count(parts) > 0,
            Self::Not(inner) => !inner.holds(lookup, faults),
            Self::Test(test) => test.holds(lookup).unwrap_or_else(|fault| {
                faults.push(fault);
                false
            }),
        }
    }

    pub fn for_each_test<'a>(&'a self, visit: &mut impl FnMut(&'a Test)) {
        match self {
            Self::Test(test) => visit(test),
            Self::Not(inner) => inner.for_each_test(visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.for_each_test(visit));
            }
        }
    }
}

struct Parser<'a> {
    rest: &'a [Token],
    whole: Span,
    by_definition: bool,
}

impl Parser<'_> {
    fn eat(&mut self, texts: &[&str]) -> Option<Token> {
        self.rest.first().filter(|token| texts.contains(&token.str()))?;
        self.rest.split_off_first().copied()
    }

    fn expected(&self, what: &str) -> Fault {
        match self.rest.first() {
            Some(found) => {
                Fault::at(found.span, format!("expected {what}, found `{}`", found.text))
            }
            None => Fault::at(self.whole, format!("expected {what}, but the condition ends")),
        }
    }

    fn any(&mut self, depth: usize) -> Result<Condition, Fault> {
        let all = |parser: &mut Self| parser.list("&&", Condition::All, |p| p.unary(depth));
        self.list("||", Condition::Any, all)
    }

    fn list(
        &mut self,
        separator: &str,
        join: fn(Vec<Condition>) -> Condition,
        part: impl Fn(&mut Self) -> Result<Condition, Fault>,
    ) -> Result<Condition, Fault> {
        let mut parts = vec![part(self)?];
        while self.eat(&[separator]).is_some() {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn unary(&mut self, depth: usize) -> Result<Condition, Fault> {
        const COMPARISONS: &[&str] = &["==", "!=", "<", "<=", ">", ">="];
        if depth > limits::CONDITION_NESTING {
            let span = self.rest.first().map_or(self.whole, |token| token.span);
            let what = "this condition is nested too deeply";
            return Err(Fault::past_limit(span, what, limits::CONDITION_NESTING));
        }
        if let Some(not) = self.eat(&["!"]) {
            let bare = !self.rest.first().is_some_and(|next| next.is("(") || next.is("!"));
            let inner = self.unary(depth + 1)?;
            if bare && matches!(inner, Condition::Test(Test::Compare(..))) {
                return Err(Fault::at(not.span, "it is unclear what this `!` applies to")
                    .help("put the comparison in parentheses"));
            }
            return Ok(Condition::Not(Box::new(inner)));
        }
        if self.eat(&["("]).is_some() {
            let inner = self.any(depth + 1)?;
            return self.eat(&[")"]).map(|_| inner).ok_or_else(|| self.expected("`)`"));
        }
        if let [word, open, name, close, rest @ ..] = self.rest
            && word.is("defined")
            && open.is("(")
            && name.kind == Kind::Word
            && close.is(")")
        {
            self.rest = rest;
            return Ok(Condition::Test(Test::Defined(*name)));
        }
        let left = self.operand()?;
        Ok(Condition::Test(match (self.eat(COMPARISONS), left) {
            (Some(operator), left) => Test::Compare(left, operator, self.operand()?),
            (None, Operand::Name(name)) if self.by_definition => Test::Defined(name),
            (None, left) => Test::Truth(left),
        }))
    }

    fn operand(&mut self) -> Result<Operand, Fault> {
        for len in 1..=self.rest.len().min(2) {
            let (tokens, rest) = self.rest.split_at(len);
            if let Some(value) = Value::literal(tokens) {
                self.rest = rest;
                return Ok(Operand::Literal(value, tokens[0].span.to(tokens[len - 1].span)));
            }
        }
        let first = self.rest.first().and_then(|token| match token.kind {
            Kind::Word => Some(*token),
            // naga_oil substitutes before it compares, so existing trees say `#if N < #{M}`.
            Kind::Substitution => super::lex::substitution(token.str())
                .filter(|(_, len)| *len == token.text.len())
                .map(|(name, _)| token.respelt(Kind::Word, name)),
            _ => None,
        });
        let name = first.ok_or_else(|| self.expected("a name, a number, `!` or `(`"))?;
        self.rest = &self.rest[1..];
        Ok(Operand::Name(name))
    }
}
