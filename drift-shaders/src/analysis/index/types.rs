//! WGSL's types, as far as hover and completion need them.

use drift_compose::base::{FileId, Name};
use std::fmt;

/// The scalar of a literal that has no suffix.
pub(super) const ABSTRACT_INT: &str = "AbstractInt";
pub(super) const ABSTRACT_FLOAT: &str = "AbstractFloat";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Scalar(Name),
    Vector(u8, Name),
    /// Columns, rows and scalar.
    Matrix(u8, u8, Name),
    /// `array` or `binding_array`, its element, and its length as written.
    Array(Name, Box<Self>, Option<String>),
    /// Its address space, and what it points to.
    Pointer(Name, Box<Self>),
    Struct(FileId, Name),
    /// What a built-in function returns that has members.
    Result(&'static str, Vec<(&'static str, Self)>),
    /// A texture, a sampler, an atomic and the like, with its arguments.
    Other(Name, Vec<Name>),
}

impl Type {
    pub fn scalar(name: &str) -> Self {
        Self::Scalar(name.into())
    }

    /// The scalar, vector or matrix of this name. `scalar` is for one whose name gives none.
    pub fn numeric(name: &str, scalar: Option<&str>) -> Option<Self> {
        let scalar = |suffix: &[u8]| match suffix {
            b"" => scalar.map(Name::from),
            b"f" => Some("f32".into()),
            b"h" => Some("f16".into()),
            b"i" => Some("i32".into()),
            b"u" => Some("u32".into()),
            _ => None,
        };
        match name.as_bytes() {
            [b'v', b'e', b'c', len @ b'2'..=b'4', suffix @ ..] => {
                Some(Self::Vector(len - b'0', scalar(suffix)?))
            }
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
                Some(Self::Matrix(columns - b'0', rows - b'0', scalar(suffix)?))
            }
            b"bool"
            | [b'f' | b'i' | b'u', b'1', b'6']
            | [b'f' | b'i' | b'u', b'3', b'2']
            | [b'f' | b'i' | b'u', b'6', b'4'] => Some(Self::scalar(name)),
            _ => None,
        }
    }

    /// The scalar, vector or matrix that a text such as `vec2<f32>` is.
    pub fn spelt(text: &str) -> Option<Self> {
        let (name, scalar) = text.trim_end_matches('>').split_once('<').unzip();
        Self::numeric(name.unwrap_or(text), scalar)
    }

    pub fn of_literal(text: &str) -> Self {
        let is_hex = text.starts_with("0x") || text.starts_with("0X");
        let is_float =
            text.contains('.') || text.contains(if is_hex { ['p', 'P'] } else { ['e', 'E'] });
        Self::scalar(match text.as_bytes() {
            b"true" | b"false" => "bool",
            [.., b'l', b'u'] => "u64",
            [.., b'l', b'i'] => "i64",
            [.., b'l', b'f'] => "f64",
            [.., b'u'] => "u32",
            [.., b'i'] => "i32",
            [.., b'h'] => "f16",
            [.., b'f'] if is_float || !is_hex => "f32",
            _ if is_float => ABSTRACT_FLOAT,
            _ => ABSTRACT_INT,
        })
    }

    /// The scalar that it is made of.
    pub fn component(&self) -> Option<&str> {
        match self {
            Self::Scalar(scalar) | Self::Vector(_, scalar) | Self::Matrix(.., scalar) => {
                Some(scalar)
            }
            Self::Array(_, element, _) => element.component(),
            _ => None,
        }
    }

    /// The same shape, of another scalar.
    pub fn with_component(&self, scalar: &str) -> Self {
        match self {
            Self::Scalar(_) => Self::scalar(scalar),
            &Self::Vector(len, _) => Self::Vector(len, scalar.into()),
            &Self::Matrix(columns, rows, _) => Self::Matrix(columns, rows, scalar.into()),
            Self::Array(kind, element, len) => {
                Self::Array(kind.clone(), Box::new(element.with_component(scalar)), len.clone())
            }
            other => other.clone(),
        }
    }

    /// What a `let` or a `var` makes of it.
    pub fn concrete(&self) -> Self {
        match self.component() {
            Some(ABSTRACT_INT) => self.with_component("i32"),
            Some(ABSTRACT_FLOAT) => self.with_component("f32"),
            _ => self.clone(),
        }
    }

    /// The type that operands of these types come to: the widest shape, of the most concrete scalar.
    pub fn common<'a>(types: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        let shape = types.clone().max_by_key(|ty| !matches!(ty, Self::Scalar(_)))?;
        let rank = |scalar: &&str| {
            [ABSTRACT_INT, ABSTRACT_FLOAT].iter().position(|s| s == scalar).unwrap_or(2)
        };
        let scalar = types.filter_map(Self::component).max_by_key(rank);
        Some(scalar.map_or_else(|| shape.clone(), |scalar| shape.with_component(scalar)))
    }

    /// What it points to, or itself.
    pub fn pointee(&self) -> &Self {
        if let Self::Pointer(_, target) = self { target } else { self }
    }

    /// What an index into it gives.
    pub fn element(&self) -> Option<Self> {
        match self.pointee() {
            Self::Vector(_, scalar) => Some(Self::Scalar(scalar.clone())),
            Self::Matrix(_, rows, scalar) => Some(Self::Vector(*rows, scalar.clone())),
            Self::Array(_, element, _) => Some((**element).clone()),
            _ => None,
        }
    }

    /// What `left operator right` gives.
    pub fn of_operation(left: &Self, operator: &str, right: &Self) -> Option<Self> {
        let common = Self::common([left, right].into_iter())?;
        let scalar = Name::from(common.component()?);
        Some(match (left, operator, right) {
            (_, "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||", _) => {
                common.with_component("bool")
            }
            (_, "<<" | ">>", _) => left.clone(),
            (&Self::Matrix(_, rows, _), "*", Self::Vector(..)) => Self::Vector(rows, scalar),
            (Self::Vector(..), "*", &Self::Matrix(columns, ..)) => Self::Vector(columns, scalar),
            (&Self::Matrix(_, rows, _), "*", &Self::Matrix(columns, ..)) => {
                Self::Matrix(columns, rows, scalar)
            }
            _ => common,
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(name) | Self::Struct(_, name) => f.write_str(name),
            Self::Vector(len, scalar) => write!(f, "vec{len}<{scalar}>"),
            Self::Matrix(columns, rows, scalar) => write!(f, "mat{columns}x{rows}<{scalar}>"),
            Self::Array(kind, element, Some(len)) => write!(f, "{kind}<{element}, {len}>"),
            Self::Array(kind, element, None) => write!(f, "{kind}<{element}>"),
            Self::Pointer(space, target) => write!(f, "ptr<{space}, {target}>"),
            Self::Result(name, _) => f.write_str(name),
            Self::Other(name, arguments) if arguments.is_empty() => f.write_str(name),
            Self::Other(name, arguments) => write!(f, "{name}<{}>", arguments.join(", ")),
        }
    }
}
