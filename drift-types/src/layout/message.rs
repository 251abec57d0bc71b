//! Text that is put together during constant evaluation, where `format!` cannot be used.

use super::types::{Kind, Type};

const CAPACITY: usize = 768;

/// The text of a compile error. What does not fit is dropped.
pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

/// A piece of a [`Message`].
pub(crate) enum Part<'a> {
    Text(&'a str),
    Number(usize),
    /// A type, spelt as in WGSL.
    Wgsl(&'a Type),
    Cause(&'a Message),
}

/// `Some` message, made of string literals and [`Part`]s.
macro_rules! fault {
    (@part $text:literal) => { $crate::layout::message::Part::Text($text) };
    (@part [$kind:ident $value:expr]) => { $crate::layout::message::Part::$kind($value) };
    ($($part:tt)*) => {
        Some($crate::layout::message::Message::new(&[$(fault!(@part $part)),*]))
    };
}
pub(crate) use fault;

impl Message {
    pub(crate) const fn new(mut parts: &[Part<'_>]) -> Self {
        let mut message = Self { bytes: [0; CAPACITY], len: 0 };
        while let [part, rest @ ..] = parts {
            match *part {
                Part::Text(text) => message.push(text.as_bytes()),
                Part::Number(number) => message.push_number(number),
                Part::Wgsl(ty) => message.push_type(ty),
                Part::Cause(cause) => message.push(cause.as_str().as_bytes()),
            }
            parts = rest;
        }
        message
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    /// Takes all of `text` or none, so that no character is ever cut.
    const fn push(&mut self, text: &[u8]) {
        let free = self.bytes.split_at_mut(self.len).1;
        if let Some((target, _)) = free.split_at_mut_checked(text.len()) {
            target.copy_from_slice(text);
            self.len += text.len();
        }
    }

    const fn push_number(&mut self, number: usize) {
        if number >= 10 {
            self.push_number(number / 10);
        }
        self.push(&[b'0' + (number % 10) as u8]);
    }

    const fn push_type(&mut self, ty: &Type) {
        match ty.kind {
            Kind::Plain(wgsl) => self.push(wgsl.as_bytes()),
            Kind::Constants(constants) => self.push(constants.scalar.as_bytes()),
            Kind::Struct(definition) => self.push(definition.item.name.as_bytes()),
            Kind::Array { element, len } => {
                self.push(b"array<");
                self.push_type(element);
                if let Some(len) = len {
                    self.push(b", ");
                    self.push_number(len);
                }
                self.push(b">");
            }
        }
    }
}
