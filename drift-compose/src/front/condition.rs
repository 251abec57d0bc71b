//! The one grammar of `#if`, `#elif` and rules.

use super::value::{Number, Value, satisfies};
use crate::base::{Fault, FaultKind, Name, Span, limits};
use crate::syntax::{Cursor, Token, TokenKind, substitution};
use std::fmt;
use std::sync::Arc;

/// One side of a comparison.
#[derive(Clone, Debug)]
pub enum Operand {
    /// A feature, a define, or one of a feature's words.
    Name(Token),
    /// A bool or a number.
    Literal(Value, Span),
}

/// The smallest part of a condition.
#[derive(Clone, Debug)]
pub enum Test {
    /// A name or a literal by itself.
    Truth(Operand),
    /// A name after `#ifdef`, or in `defined(...)`.
    Defined(Token),
    /// Two operands, and the operator between them.
    Compare(Operand, Token, Operand),
}

/// A condition on features and defines.
#[derive(Clone, Debug)]
pub enum Condition {
    /// One test.
    Test(Box<Test>),
    /// `!`
    Not(Box<Self>),
    /// Parts joined by `&&`.
    All(Vec<Self>),
    /// Parts joined by `||`.
    Any(Vec<Self>),
}

/// Gives the value of a name, or the fault of testing it.
pub type Lookup<'a> = &'a dyn Fn(&Token) -> Result<Value, Fault>;

impl Operand {
    fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Literal(_, span) => *span,
        }
    }

    fn spelling(&self) -> &str {
        match self {
            Self::Name(name) => name.str(),
            Self::Literal(value, _) => value.spelling().unwrap_or_default(),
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
        let Some(Value::Named { words, .. }) = other else { return self.value(lookup) };
        if let Some(index) = words.get_index_of(self.spelling()) {
            return Ok(Value::Named { words: words.clone(), index, meaning: None });
        }
        let Self::Name(name) = self else { return self.value(lookup) };
        lookup(name).ok().filter(|value| matches!(value, Value::Named { .. })).ok_or_else(|| {
            let known: Vec<_> = words.iter().map(Name::as_str).collect();
            Fault::at(name.span, FaultKind::UnknownValue(name.text.clone()))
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

    /// Whether it holds for the values that `lookup` gives.
    pub fn holds(&self, lookup: Lookup<'_>) -> Result<bool, Fault> {
        match self {
            Self::Defined(name) => Ok(!matches!(lookup(name)?, Value::Bool(false) | Value::Off)),
            Self::Truth(operand) => match operand.value(lookup)? {
                Value::Bool(value) => Ok(value),
                Value::Named { words, .. } => Err(Fault::at(operand.span(), FaultKind::NotAFlag)
                    .help(format!("compare it with a value, as in `!= {}`", words[0]))),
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
    let plain_left = left.value(lookup).ok();
    let b = right.value_beside(plain_left.as_ref(), lookup);
    let a = match plain_left {
        Some(named @ Value::Named { .. }) => named,
        _ => left.value_beside(right.value(lookup).ok().as_ref(), lookup)?,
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
        (Value::Named { words, index, .. }, Value::Named { words: others, index: other, .. })
            if Arc::ptr_eq(words, others) || words.iter().eq(others.iter()) =>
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
        let span = left.span().to(right.span());
        let operator = operator.text.clone();
        Fault::at(span, FaultKind::Incomparable { operator, left: a.sort(), right: b.sort() })
    })?;
    Ok(satisfies(order, operator.str()) == Some(true))
}

impl Condition {
    /// Parses all of `tokens`. `whole` is blamed if they end too soon. With `by_definition`, as
    /// after `#ifdef`, a bare name asks whether it is defined.
    pub fn parse(tokens: &[Token], whole: Span, by_definition: bool) -> Result<Self, Fault> {
        let mut parser = Parser {
            tokens: Cursor { rest: tokens, construct: "condition", whole },
            by_definition,
        };
        let condition = parser.any(0)?;
        match parser.tokens.rest {
            [] => Ok(condition),
            _ => Err(parser.tokens.expected("`&&`, `||` or the end of the condition")),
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

    /// The condition that holds where this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    /// Calls `visit` with each test, from left to right.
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

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operand = |part: &Self| match part {
            Self::All(_) | Self::Any(_) => format!("({part})"),
            _ => part.to_string(),
        };
        match self {
            Self::Test(test) => match &**test {
                Test::Truth(operand) => f.write_str(operand.spelling()),
                Test::Defined(name) => f.write_str(name.str()),
                Test::Compare(left, operator, right) => {
                    write!(f, "{} {} {}", left.spelling(), operator.text, right.spelling())
                }
            },
            Self::Not(inner) => match &**inner {
                Self::Test(test) if matches!(**test, Test::Compare(..)) => write!(f, "!({inner})"),
                inner => write!(f, "!{}", operand(inner)),
            },
            Self::All(parts) => {
                f.write_str(&Vec::from_iter(parts.iter().map(operand)).join(" && "))
            }
            Self::Any(parts) => {
                f.write_str(&Vec::from_iter(parts.iter().map(operand)).join(" || "))
            }
        }
    }
}

struct Parser<'a> {
    tokens: Cursor<'a>,
    by_definition: bool,
}

impl Parser<'_> {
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
        while self.tokens.eat(separator) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn unary(&mut self, depth: usize) -> Result<Condition, Fault> {
        if depth > limits::CONDITION_NESTING {
            let span = self.tokens.rest.first().map_or(self.tokens.whole, |token| token.span);
            let what = "this condition is nested too deeply";
            return Err(Fault::past_limit(span, what, limits::CONDITION_NESTING));
        }
        if let Some(not) = self.tokens.take_if(|token| token.is("!")) {
            let is_bare =
                !self.tokens.rest.first().is_some_and(|next| next.is("(") || next.is("!"));
            return match self.unary(depth + 1)? {
                Condition::Test(test) if is_bare && matches!(*test, Test::Compare(..)) => {
                    Err(Fault::at(not.span, FaultKind::AmbiguousNot))
                }
                inner => Ok(Condition::Not(Box::new(inner))),
            };
        }
        if self.tokens.eat("(") {
            let inner = self.any(depth + 1)?;
            return if self.tokens.eat(")") { Ok(inner) } else { Err(self.tokens.expected("`)`")) };
        }
        self.test().map(|test| Condition::Test(Box::new(test)))
    }

    fn test(&mut self) -> Result<Test, Fault> {
        if let [word, open, name, close, rest @ ..] = self.tokens.rest
            && word.is("defined")
            && open.is("(")
            && name.is_word()
            && close.is(")")
        {
            self.tokens.rest = rest;
            return Ok(Test::Defined(name.clone()));
        }
        let left = self.operand()?;
        let compares = |token: &Token| matches!(token.str(), "==" | "!=" | "<" | "<=" | ">" | ">=");
        Ok(match (self.tokens.take_if(compares), left) {
            (Some(operator), left) => Test::Compare(left, operator.clone(), self.operand()?),
            (None, Operand::Name(name)) if self.by_definition => Test::Defined(name),
            (None, left) => Test::Truth(left),
        })
    }

    fn operand(&mut self) -> Result<Operand, Fault> {
        for len in 1..=self.tokens.rest.len().min(2) {
            let (tokens, rest) = self.tokens.rest.split_at(len);
            if let Some(value) = Value::literal(tokens) {
                self.tokens.rest = rest;
                return Ok(Operand::Literal(value, tokens[0].span.to(tokens[len - 1].span)));
            }
        }
        let first = self.tokens.rest.first().and_then(|token| match token.kind {
            TokenKind::Word => Some(token.clone()),
            // A named value may start with a digit, as `2D` does.
            TokenKind::Number if token.str().chars().all(unicode_ident::is_xid_continue) => {
                Some(token.respelt(TokenKind::Word, token.str()))
            }
            // naga_oil substitutes before it compares, so existing trees say `#if N < #{M}`.
            TokenKind::Substitution => substitution(token.str())
                .filter(|(_, len)| *len == token.text.len())
                .map(|(name, _)| token.respelt(TokenKind::Word, name)),
            _ => None,
        });
        let name = first.ok_or_else(|| self.tokens.expected("a name, a number, `!` or `(`"))?;
        self.tokens.rest = &self.tokens.rest[1..];
        Ok(Operand::Name(name))
    }
}
