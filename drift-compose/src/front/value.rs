//! The values of defines and features.

use crate::base::Name;
use crate::syntax::{Token, TokenKind};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Names, with the values that a manifest or `#define`s give them.
pub type Defines = BTreeMap<Name, Value>;

/// The words of a feature, in the manifest's order.
pub type Words = IndexSet<Name, FxBuildHasher>;

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spelling().hash(state);
    }
}

/// The value of a define or a feature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A flag.
    Bool(bool),
    /// As WGSL spells it, so that substitution changes no digit and keeps a suffix.
    Number(Name),
    /// One of a feature's words.
    Named {
        /// All of the feature's words.
        words: Arc<Words>,
        /// Which of them it is.
        index: usize,
        /// The type or the function that the word stands for, if it stands for one.
        meaning: Option<Name>,
    },
    /// A name with no value here: false, or 0 beside a number.
    Off,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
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

    pub fn compare(self, other: Self) -> Ordering {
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
            [digits] if digits.kind == TokenKind::Number => number(digits.str()),
            [sign, digits] if sign.is("-") && digits.kind == TokenKind::Number => {
                number(&format!("-{}", digits.text))
            }
            _ => None,
        }
    }

    /// What `#{NAME}` becomes.
    pub fn spelling(&self) -> Option<&str> {
        match self {
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            Self::Number(text) => Some(text.as_str()),
            Self::Named { words, index, meaning } => {
                Some(meaning.as_ref().unwrap_or(&words[*index]).as_str())
            }
            Self::Off => None,
        }
    }

    pub(super) fn number(&self) -> Option<Number> {
        match self {
            Self::Number(text) => Number::parse(text),
            Self::Off => Some(Number::Int(0)),
            _ => None,
        }
    }

    /// What sort of value it is, in words.
    pub(super) fn sort(&self) -> &'static str {
        match self {
            Self::Bool(_) | Self::Off => "a flag",
            Self::Number(_) => "a number",
            Self::Named { .. } => "a named value",
        }
    }
}

/// Whether two values in this `order` satisfy `operator`, if that is a comparison.
pub(super) fn satisfies(order: Ordering, operator: &str) -> Option<bool> {
    Some(match operator {
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        _ => return None,
    })
}
