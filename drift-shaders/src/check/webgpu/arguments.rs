//! The rules for the arguments of built-in functions.

use naga::valid::FunctionInfo;
use naga::{
    Expression, Function, Handle, ImageClass, ImageDimension, Literal, MathFunction, Module,
    SampleLevel, Scalar, Span, Statement, TypeInner,
};

const LARGEST_F16: f64 = 65504.0;
const MOST_LANES: f64 = 128.0;
const F32_EXPONENT: u32 = 0x7f80_0000;

pub(super) struct Arguments<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
}

impl Arguments<'_> {
    /// The place of each call that a browser refuses, and what it refuses.
    pub fn faults(&self) -> Vec<(Span, String)> {
        let expressions = &self.function.expressions;
        let fault =
            |(at, expression)| Some((expressions.get_span(at), self.fault(expression)?.into()));
        expressions.iter().filter_map(fault).collect()
    }

    fn fault(&self, expression: &Expression) -> Option<&'static str> {
        use MathFunction::{Clamp, Ldexp, Pack2x16float, QuantizeToF16, SmoothStep};

        let any = |of, test: &dyn Fn(f64) -> bool| Some(self.constant(of)?.into_iter().any(test));
        let pairs = |a, b| Some(self.constant(a)?.into_iter().zip(self.constant(b)?));
        match *expression {
            Expression::Math { fun: Clamp, arg1: Some(low), arg2: Some(high), .. } => {
                let is_wrong = pairs(low, high)?.any(|(low, high)| low > high);
                is_wrong.then_some("a `clamp` whose constant `low` is above its `high`")
            }
            Expression::Math { fun: SmoothStep, arg: low, arg1: Some(high), .. } => {
                let is_wrong = pairs(low, high)?.any(|(low, high)| low == high);
                is_wrong.then_some("a `smoothstep` between equal constants")
            }
            Expression::Math { fun: Ldexp, arg, arg1: Some(exponent), .. } => {
                let most = if self.ty(arg).scalar() == Some(Scalar::F16) { 16.0 } else { 128.0 };
                any(exponent, &|exponent| exponent > most)?
                    .then_some("an `ldexp` whose constant exponent is too large for its type")
            }
            Expression::Math { fun: QuantizeToF16 | Pack2x16float, arg, .. } => {
                any(arg, &|value| value.abs() > LARGEST_F16)?
                    .then_some("this constant, which is too large for an `f16`")
            }
            Expression::Bitcast { expr, ty } => {
                let is_f32 = self.module.types[ty].inner.scalar() == Some(Scalar::F32);
                let is_integer = self.ty(expr).scalar_kind() != Some(naga::ScalarKind::Float);
                let is_special = |bits: f64| bits as i64 as u32 & F32_EXPONENT == F32_EXPONENT;
                (is_f32 && is_integer && any(expr, &is_special)?).then_some(
                    "a constant that is infinite or not a number; put its bits in a `let` first",
                )
            }
            Expression::ImageSample { image, offset, level, .. } => match (self.ty(image), level) {
                (
                    TypeInner::Image { class: ImageClass::Depth { .. }, .. },
                    SampleLevel::Gradient { .. },
                ) => Some("`textureSampleGrad` on a depth texture"),
                (TypeInner::Image { dim: ImageDimension::Cube, .. }, _) => {
                    offset.map(|_| "an offset into a cube texture")
                }
                _ => any(offset?, &|offset| !(-8.0..=7.0).contains(&offset))?
                    .then_some("a texel offset that is not from -8 to 7"),
            },
            _ => None,
        }
    }

    /// What a browser refuses in a subgroup operation, whose text starts `call`.
    pub fn subgroup_fault(&self, statement: &Statement, call: &str) -> Option<&'static str> {
        use naga::GatherMode::*;

        let (lane, lanes, must_be_constant) = match *statement {
            Statement::SubgroupBallot { predicate: None, .. } => {
                return Some("`subgroupBallot` with no argument; give it `true`");
            }
            Statement::SubgroupGather { mode, .. } => match mode {
                QuadBroadcast(lane) => (lane, 4.0, true),
                Broadcast(lane) => (lane, MOST_LANES, true),
                Shuffle(by) | ShuffleDown(by) | ShuffleUp(by) | ShuffleXor(by) => {
                    (by, MOST_LANES, false)
                }
                _ => return None,
            },
            _ => return None,
        };
        match self.constant(lane) {
            Some(lane) => (lane[0] >= lanes).then_some("a constant lane that is out of range"),
            // A `let` that copies a local `const` gives that a name too, so the call's text decides.
            None => {
                let name =
                    self.function.named_expressions.get(&lane).filter(|_| must_be_constant)?;
                let call = String::from_iter(call.split(';').next()?.split_whitespace());
                let is_named =
                    [")", ",)"].iter().any(|end| call.contains(&format!(",{name}{end}")));
                is_named.then_some("a broadcast from a lane that is not a constant")
            }
        }
    }

    fn ty(&self, of: Handle<Expression>) -> &TypeInner {
        self.info[of].ty.inner_with(&self.module.types)
    }

    /// The components of a scalar or a vector, if it is a const-expression.
    fn constant(&self, of: Handle<Expression>) -> Option<Vec<f64>> {
        self.components(of, true)
    }

    fn components(&self, of: Handle<Expression>, is_local: bool) -> Option<Vec<f64>> {
        // In the IR a `let` is its value with a name, and WGSL does not take it for a constant.
        if is_local && self.function.named_expressions.contains_key(&of) {
            return None;
        }
        let arena =
            if is_local { &self.function.expressions } else { &self.module.global_expressions };
        match arena[of] {
            Expression::Literal(Literal::F32(value)) => Some(vec![value.into()]),
            Expression::Literal(Literal::F16(value)) => Some(vec![value.into()]),
            Expression::Literal(Literal::I32(value)) => Some(vec![value.into()]),
            Expression::Literal(Literal::U32(value)) => Some(vec![value.into()]),
            Expression::Constant(named) => {
                self.components(self.module.constants[named].init, false)
            }
            Expression::ZeroValue(ty) => match self.module.types[ty].inner {
                TypeInner::Vector { size, .. } => Some(vec![0.0; size as usize]),
                _ => Some(vec![0.0]),
            },
            Expression::Splat { size, value } => {
                Some(self.components(value, is_local)?.repeat(size as usize))
            }
            Expression::Compose { ref components, .. } => {
                let parts = components.iter().map(|&part| self.components(part, is_local));
                Some(parts.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }
}
