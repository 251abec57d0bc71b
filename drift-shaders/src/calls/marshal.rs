//! WGSL that copies a value between a variable and the bytes that Rust has for it.
//!
//! It goes scalar by scalar, so the WGSL type needs no layout of its own, and may hold `bool`s.

use drift_types::layout::{Kind, Type};
use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Handle, Scalar, TypeInner};
use std::fmt::Write;

/// Which way a value goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// From the input buffer to a variable.
    Load,
    /// From a variable to the output buffer.
    Store,
}

/// A Rust type, or a component or a column of one.
#[derive(Clone)]
enum Host {
    Whole(Type),
    Part(String),
}

impl Host {
    fn name(&self) -> String {
        match self {
            Self::Whole(ty) => ty.to_string(),
            Self::Part(name) => name.clone(),
        }
    }

    /// The element and the stride, if it has `len` elements. Besides an array, a plain type has
    /// elements if its name starts with `shape`.
    fn elements(&self, len: u32, shape: Option<&str>) -> Option<(Self, usize)> {
        if let Self::Whole(ty) = self
            && let Kind::Array { element, len: own } = ty.kind()
        {
            return (own == Some(len as usize)).then(|| (Self::Whole(*element), element.stride()));
        }
        let name = self.name();
        let rest = name.strip_prefix(&format!("{}{len}", shape?))?;
        Some(match rest.strip_prefix('x') {
            Some(column) => {
                (Self::Part(format!("vec{column}")), if column.starts_with('2') { 8 } else { 16 })
            }
            None => (Self::Part(rest.strip_prefix('<')?.strip_suffix('>')?.into()), 4),
        })
    }
}

/// Writes the statements for one direction.
pub(super) struct Marshal<'a> {
    pub module: &'a naga::Module,
    pub direction: Direction,
    pub code: &'a mut String,
}

/// A part of a variable, and the byte at which Rust has it. Both are WGSL.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub variable: &'a str,
    pub offset: &'a str,
}

impl Marshal<'_> {
    /// Copies a value that is `rust` in Rust and `wgsl` in WGSL, or says how those differ.
    pub fn copy(
        &mut self,
        rust: &Type,
        wgsl: Handle<naga::Type>,
        place: Place<'_>,
    ) -> Result<(), String> {
        self.named(&Host::Whole(*rust), wgsl, place)
    }

    fn named(
        &mut self,
        host: &Host,
        wgsl: Handle<naga::Type>,
        place: Place<'_>,
    ) -> Result<(), String> {
        self.value(host, &self.module.types[wgsl].inner, place).map_err(|cause| {
            let wgsl = self.module.to_ctx().type_to_string(wgsl);
            cause.unwrap_or_else(|| format!("it is `{}` in Rust and `{wgsl}` in WGSL", host.name()))
        })
    }

    /// The error is `None` if the two types are unlike as a whole.
    fn value(
        &mut self,
        host: &Host,
        wgsl: &TypeInner,
        place: Place<'_>,
    ) -> Result<(), Option<String>> {
        match *wgsl {
            TypeInner::Scalar(scalar) => self.scalar(&host.name(), scalar, place).ok_or(None),
            TypeInner::Vector { size, scalar } => {
                self.each(host, (size as u32, Some("vec")), place, |this, host, place| {
                    this.value(host, &TypeInner::Scalar(scalar), place)
                })
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                self.each(host, (columns as u32, Some("mat")), place, |this, host, place| {
                    this.value(host, &TypeInner::Vector { size: rows, scalar }, place)
                })
            }
            TypeInner::Array { base, size: ArraySize::Constant(len), .. } => {
                self.each(host, (len.get(), None), place, |this, host, place| {
                    this.value(host, &this.module.types[base].inner, place)
                })
            }
            TypeInner::Struct { ref members, .. } => match host {
                Host::Whole(ty) if !ty.fields().is_empty() => {
                    self.members(ty, members, place).map_err(Some)
                }
                _ => Err(None),
            },
            _ => Err(None),
        }
    }

    fn each(
        &mut self,
        host: &Host,
        (len, shape): (u32, Option<&str>),
        Place { variable, offset }: Place<'_>,
        copy: impl FnOnce(&mut Self, &Host, Place<'_>) -> Result<(), Option<String>>,
    ) -> Result<(), Option<String>> {
        let (element, stride) = host.elements(len, shape).ok_or(None)?;
        let at = format!("drift_call_{}", variable.matches('[').count());
        _ = writeln!(self.code, "for (var {at} = 0u; {at} < {len}u; {at}++) {{");
        let (variable, offset) =
            (&format!("{variable}[{at}]"), &format!("{offset} + {at} * {stride}u"));
        copy(self, &element, Place { variable, offset })?;
        self.code.push_str("}\n");
        Ok(())
    }

    /// Members are matched by name. One that is named as padding may be on one side only.
    fn members(
        &mut self,
        rust: &Type,
        members: &[naga::StructMember],
        place: Place<'_>,
    ) -> Result<(), String> {
        let is_padding = |name: &str| name.starts_with('_') || name.starts_with("pad");
        for member in members {
            let name = member.name.as_deref().unwrap_or_default();
            match rust.fields().iter().find(|field| field.name == name) {
                Some(field) => {
                    let variable = &format!("{}.{name}", place.variable);
                    let offset = &format!("{} + {}u", place.offset, field.offset);
                    self.copy(field.ty, member.ty, Place { variable, offset })
                        .map_err(|cause| format!("field `{name}`: {cause}"))?;
                }
                None if is_padding(name) => {}
                None => return Err(format!("field `{name}` is in WGSL but not in Rust")),
            }
        }
        let is_known =
            |name: &str| members.iter().any(|member| member.name.as_deref() == Some(name));
        match rust.fields().iter().find(|field| !is_known(field.name) && !is_padding(field.name)) {
            Some(field) => Err(format!("field `{}` is in Rust but not in WGSL", field.name)),
            None => Ok(()),
        }
    }

    fn scalar(
        &mut self,
        rust: &str,
        wgsl: Scalar,
        Place { variable, offset }: Place<'_>,
    ) -> Option<()> {
        let (at, half) = (format!("({offset}) / 4u"), format!("({offset}) / 2u % 2u"));
        let word = format!("drift_call_input[{at}]");
        let (load, store) = match (rust, wgsl) {
            ("u32", Scalar::BOOL) => (format!("{word} != 0u"), format!("u32({variable})")),
            ("u32", Scalar::U32) => (word, variable.to_owned()),
            ("f32", Scalar::F32) | ("i32", Scalar::I32) => {
                (format!("bitcast<{rust}>({word})"), format!("bitcast<u32>({variable})"))
            }
            ("f16", Scalar::F16) => (
                format!("f16(unpack2x16float({word})[{half}])"),
                format!("pack2x16float(vec2(f32({variable}), 0.0)) << ({half} * 16u)"),
            ),
            _ => return None,
        };
        _ = match self.direction {
            Direction::Load => writeln!(self.code, "{variable} = {load};"),
            // The buffer starts as zeroes, and two `f16`s share a word.
            Direction::Store => writeln!(self.code, "drift_call_output[{at}] |= {store};"),
        };
        Some(())
    }
}
