//! The names that WGSL allows.

use crate::attributes::Options;
use crate::errors::Errors;
use proc_macro2::Span;
use syn::Ident;
use syn::ext::IdentExt;

/// The keywords and reserved words of the WGSL specification.
const RESERVED: &str = "\
    NULL Self abstract active alias alignas alignof as asm asm_fragment async attribute auto \
    await become break case cast catch class co_await co_return co_yield coherent \
    column_major common compile compile_fragment concept const const_assert const_cast \
    consteval constexpr constinit continue continuing crate debugger decltype default delete \
    demote demote_to_helper diagnostic discard do dynamic_cast else enable enum explicit \
    export extends extern external fallthrough false filter final finally fn for friend from \
    fxgroup get goto groupshared highp if impl implements import inline instanceof interface \
    layout let loop lowp macro macro_rules match mediump meta mod module move mut mutable \
    namespace new nil noexcept noinline nointerpolation non_coherent noncoherent \
    noperspective null nullptr of operator override package packoffset partition pass patch \
    pixelfragment precise precision premerge priv protected pub public readonly ref \
    regardless register reinterpret_cast require requires resource restrict return self set \
    shared sizeof smooth snorm static static_assert static_cast std struct subroutine super \
    switch target template this thread_local throw trait true try type typedef typeid \
    typename typeof union unless unorm unsafe unsized use using var varying virtual volatile \
    wgsl where while with writeonly yield";

/// A name in WGSL, and where it was written.
pub struct Name {
    pub text: String,
    span: Span,
    namespace: &'static str,
}

impl Name {
    /// The name that `options` give, or else the one in Rust. It is not checked yet.
    pub fn new(ident: &Ident, options: &Options, namespace: &'static str) -> Self {
        match &options.name {
            Some(name) => Self { text: name.value(), span: name.span(), namespace },
            None => Self { text: ident.unraw().to_string(), span: ident.span(), namespace },
        }
    }

    /// Checks a name that stands alone in WGSL.
    pub fn check(&self, errors: &mut Errors) {
        if RESERVED.split(' ').any(|word| word == self.text) {
            self.refuse("is reserved in WGSL", errors);
        } else if !is_identifier(&self.text) {
            self.refuse("is not a WGSL identifier", errors);
        }
    }

    /// Checks the name of a struct, which would hide a built-in type from its module.
    pub fn check_type(&self, errors: &mut Errors) {
        let stem = self.text.trim_end_matches(['2', '3', '4', 'x', 'f', 'h', 'i', 'u']);
        let sized = matches!(stem, "vec" | "mat") && stem != self.text;
        if sized || ["array", "atomic", "bool", "f16", "f32", "i32", "u32"].contains(&&*self.text) {
            self.refuse("is a built-in type of WGSL", errors);
        }
        self.check(errors);
    }

    /// Checks the name of a variant, which WGSL sees after its enum's.
    pub fn check_suffix(&self, errors: &mut Errors) {
        if self.text.is_empty() || !is_identifier(&format!("a{}", self.text)) {
            self.refuse("cannot be part of a WGSL identifier", errors);
        }
    }

    /// Checks that no earlier name is the same.
    pub fn check_distinct<'a>(
        &self,
        earlier: impl IntoIterator<Item = &'a Self>,
        errors: &mut Errors,
    ) {
        if earlier.into_iter().any(|other| other.text == self.text) {
            self.refuse("is used twice", errors);
        }
    }

    fn refuse(&self, fault: &str, errors: &mut Errors) {
        let Self { text, span, namespace } = self;
        let cure = format!("choose another name, or set one with `#[{namespace}(name = \"...\")]`");
        errors.push(syn::Error::new(*span, format!("`{text}` {fault}; {cure}")));
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
        && text.chars().all(unicode_ident::is_xid_continue)
        && text != "_"
        && !text.starts_with("__")
}
