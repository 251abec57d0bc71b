//! Collects mistakes, so that a derive reports them all at once.

use proc_macro2::TokenStream;
use quote::ToTokens;
use std::fmt::Display;

/// Every mistake in one type.
#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    pub fn add(&mut self, place: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(place, message));
    }

    /// Reports a mistake that leaves nothing to expand to.
    pub fn refuse(&mut self, place: impl ToTokens, message: impl Display) -> TokenStream {
        self.add(place, message);
        TokenStream::new()
    }

    /// The expansion is kept, so that its checks still run and the type's users see no errors.
    pub fn append_to(self, mut expansion: TokenStream) -> TokenStream {
        expansion.extend(self.0.into_iter().map(syn::Error::into_compile_error));
        expansion
    }
}
