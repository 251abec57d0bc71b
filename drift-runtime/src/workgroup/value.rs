//! The values of override expressions.
//!
//! A pipeline whose expression overflows does not compile, so integers need no width here.

use drift_types::reflect::Scalar;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Bool(bool),
    Int(i64),
    /// What `~` gives. Its value depends on a width and a sign, which only `&` does not need.
    Mask(i64),
    /// A float, and whether it is an `f32` rather than abstract.
    Float(f64, bool),
    /// A vector or an array.
    List(Vec<Self>),
    /// A struct's members by name.
    Members(Vec<(String, Self)>),
}

fn float(value: f64, is_f32: bool) -> Value {
    Value::Float(if is_f32 { f64::from(value as f32) } else { value }, is_f32)
}

impl Value {
    pub fn literal(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches(['u', 'i']);
        if let Some(hex) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
            return i64::from_str_radix(hex, 16).ok().map(Self::Int);
        }
        let fraction =
            || Some(float(text.trim_end_matches('f').parse().ok()?, text.ends_with('f')));
        digits.parse().ok().map(Self::Int).or_else(fraction)
    }

    fn number(&self) -> Option<f64> {
        match *self {
            Self::Bool(flag) => Some(f64::from(u8::from(flag))),
            Self::Int(int) => Some(int as f64),
            Self::Float(float, _) => Some(float),
            Self::Mask(_) | Self::List(_) | Self::Members(_) => None,
        }
    }

    pub fn convert(&self, to: Scalar) -> Option<Self> {
        Some(match (self, to) {
            (Self::List(all), _) => {
                Self::List(all.iter().map(|one| one.convert(to)).collect::<Option<_>>()?)
            }
            (_, Scalar::Bool) => Self::Bool(self.number()? != 0.0),
            (_, Scalar::F32) => float(self.number()?, true),
            (&(Self::Int(int) | Self::Mask(int)), Scalar::U32) => Self::Int((int as u32).into()),
            (&(Self::Int(int) | Self::Mask(int)), Scalar::I32) => Self::Int((int as i32).into()),
            (_, Scalar::U32) => Self::Int((self.number()? as u32).into()),
            (_, Scalar::I32) => Self::Int((self.number()? as i32).into()),
            _ => return None,
        })
    }

    /// A member of a struct, or a swizzle of a vector.
    pub fn member(&self, name: &str) -> Option<Self> {
        match self {
            Self::Members(all) => {
                all.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
            }
            Self::List(all) => {
                let component = |c| all.get("xyzw".find(c).or("rgba".find(c))?).cloned();
                let mut picked = name.chars().map(component).collect::<Option<Vec<_>>>()?;
                if picked.len() == 1 { picked.pop() } else { Some(Self::List(picked)) }
            }
            _ => None,
        }
    }

    /// The result of an operator or a built-in function, which on vectors is that of each component.
    pub fn apply(name: &str, operands: &[Self]) -> Option<Self> {
        let len = operands.iter().find_map(|operand| match operand {
            Self::List(all) => Some(all.len()),
            _ => None,
        });
        let Some(len) = len else { return Self::apply_to_scalars(name, operands) };
        let component = |at: usize| {
            let parts = operands.iter().map(|operand| match operand {
                Self::List(all) => all.get(at).cloned(),
                scalar => Some(scalar.clone()),
            });
            Self::apply(name, &parts.collect::<Option<Vec<_>>>()?)
        };
        (0..len).map(component).collect::<Option<_>>().map(Self::List)
    }

    fn apply_to_scalars(name: &str, operands: &[Self]) -> Option<Self> {
        use Value::{Bool, Float, Int, Mask};

        let is_f32 = operands.iter().any(|operand| matches!(operand, Float(_, true)));
        let number = |value: &Self| float(value.number()?, is_f32).number();
        Some(match (name, operands) {
            ("select", [no, yes, Bool(condition)]) => if *condition { yes } else { no }.clone(),
            ("clamp", [value, low, high]) => Self::apply(
                "min",
                &[Self::apply("max", &[value.clone(), low.clone()])?, high.clone()],
            )?,
            ("!", [Bool(a)]) => Bool(!a),
            ("&&" | "&", [Bool(a), Bool(b)]) => Bool(a & b),
            ("||" | "|", [Bool(a), Bool(b)]) => Bool(a | b),
            ("==" | "!=", [a, b]) => Bool((number(a)? == number(b)?) == (name == "==")),
            ("<" | ">=", [a, b]) => Bool((number(a)? < number(b)?) == (name == "<")),
            (">" | "<=", [a, b]) => Bool((number(a)? > number(b)?) == (name == ">")),
            ("-", [Int(a)]) => Int(a.checked_neg()?),
            ("abs", [Int(a)]) => Int(a.checked_abs()?),
            ("~", [Int(a)]) => Mask(!a),
            ("&", [Int(a), Mask(b)] | [Mask(a), Int(b)]) => Int(a & b),
            ("countOneBits", [Int(a)]) => Int((*a as u32).count_ones().into()),
            ("countLeadingZeros", [Int(a)]) => Int((*a as u32).leading_zeros().into()),
            ("countTrailingZeros", [Int(a)]) => Int((*a as u32).trailing_zeros().into()),
            ("firstLeadingBit", [Int(a)]) => Int(a.checked_ilog2()?.into()),
            ("firstTrailingBit", [Int(a @ 1..)]) => Int(a.trailing_zeros().into()),
            (_, &[Int(a), Int(b)]) if name != "pow" => Int(on_integers(name, a, b)?),
            (_, [a]) => float(on_float(name, number(a)?)?, is_f32),
            (_, [a, b]) => float(on_floats(name, number(a)?, number(b)?)?, is_f32),
            _ => return None,
        })
    }
}

fn on_integers(name: &str, a: i64, b: i64) -> Option<i64> {
    match name {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "<<" => a.checked_shl(b.try_into().ok()?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "min" => Some(a.min(b)),
        "max" => Some(a.max(b)),
        _ => None,
    }
}

fn on_float(name: &str, a: f64) -> Option<f64> {
    Some(match name {
        "-" => -a,
        "abs" => a.abs(),
        "ceil" => a.ceil(),
        "floor" => a.floor(),
        "round" => a.round_ties_even(),
        "trunc" => a.trunc(),
        "sqrt" => a.sqrt(),
        "exp2" => a.exp2(),
        "log2" => a.log2(),
        _ => return None,
    })
}

fn on_floats(name: &str, a: f64, b: f64) -> Option<f64> {
    Some(match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "min" => a.min(b),
        "max" => a.max(b),
        "pow" => a.powf(b),
        _ => return None,
    })
}
