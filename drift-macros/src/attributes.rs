//! Parses `#[gpu(...)]`, `#[vertex(...)]` and doc comments.

use crate::errors::Errors;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::{Attribute, Expr, Ident, LitStr, Meta, Path};

/// The options on one type, field or variant.
#[derive(Default)]
pub struct Options {
    pub name: Option<LitStr>,
    pub crate_path: Option<Path>,
    pub size: Option<Expr>,
    pub align: Option<Expr>,
    pub location: Option<Expr>,
    /// Every option that was given, with or without a value.
    keys: Vec<Ident>,
}

impl Options {
    /// Reads each `#[namespace(...)]`. A bad option is reported, and hides none after it.
    pub fn parse(
        attributes: &[Attribute],
        namespace: &str,
        allowed: &[&str],
        errors: &mut Errors,
    ) -> Self {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(namespace))
        {
            if !matches!(attribute.meta, Meta::List(_)) {
                errors.add(attribute, format!("expected `#[{namespace}(...)]`"));
            }
            for entry in entries(attribute) {
                if let Err(error) = options.add(&entry, allowed) {
                    errors.push(error);
                }
            }
        }
        if let Some(skip) = options.key("skip") {
            for key in options.keys.iter().filter(|key| *key != skip) {
                errors.add(key, format!("`{key}` means nothing on a field that is skipped"));
            }
        }
        options
    }

    pub fn has(&self, key: &str) -> bool {
        self.key(key).is_some()
    }

    pub fn key(&self, key: &str) -> Option<&Ident> {
        self.keys.iter().find(|given| *given == key)
    }

    fn add(&mut self, entry: &[TokenTree], allowed: &[&str]) -> syn::Result<()> {
        let key = match &entry[0] {
            TokenTree::Ident(key) if allowed.iter().any(|allowed| key == allowed) => key,
            other => {
                let message = match allowed {
                    [] => format!("unknown option `{other}`; there are none here"),
                    _ => format!("unknown option `{other}`; expected `{}`", allowed.join("`, `")),
                };
                return Err(syn::Error::new(other.span(), message));
            }
        };
        if self.keys.contains(key) {
            return Err(syn::Error::new(key.span(), format!("`{key}` is given twice")));
        }
        let rest = &entry[1..];
        match key.to_string().as_str() {
            "name" => self.name = Some(value(key, rest, "\"name\"")?),
            "size" => self.size = Some(value(key, rest, "16")?),
            "align" => self.align = Some(value(key, rest, "16")?),
            "location" => self.location = Some(value(key, rest, "4")?),
            "crate" => {
                self.crate_path = Some(match value::<LitStr>(key, rest, "") {
                    Ok(quoted) => quoted.parse()?,
                    Err(_) => value(key, rest, "path::to::drift_types")?,
                });
            }
            _ if rest.is_empty() => {}
            _ => return Err(syn::Error::new(key.span(), format!("`{key}` takes no value"))),
        }
        self.keys.push(key.clone());
        Ok(())
    }
}

fn value<T: Parse>(key: &Ident, rest: &[TokenTree], example: &str) -> syn::Result<T> {
    let parsed = match rest {
        [TokenTree::Punct(equals), value @ ..] if equals.as_char() == '=' => {
            syn::parse2(value.iter().cloned().collect()).ok()
        }
        _ => None,
    };
    let expected = || format!("expected a value, as in `{key} = {example}`");
    parsed.ok_or_else(|| syn::Error::new(key.span(), expected()))
}

/// The comma-separated parts of an attribute's list. None is empty.
fn entries(attribute: &Attribute) -> Vec<Vec<TokenTree>> {
    let Meta::List(list) = &attribute.meta else { return Vec::new() };
    let tokens: Vec<_> = list.tokens.clone().into_iter().collect();
    tokens
        .split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','))
        .filter(|entry| !entry.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

/// Whether there is a `#[namespace(word)]`, whatever else is beside it.
pub fn has_word(attributes: &[Attribute], namespace: &str, word: &str) -> bool {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident(namespace))
        .flat_map(entries)
        .any(|entry| matches!(&entry[0], TokenTree::Ident(key) if key == word))
}

/// An expression for the doc comment, which may come from macros such as `include_str!`.
pub fn docs(attributes: &[Attribute]) -> TokenStream {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
        _ => None,
    });
    quote!(::core::concat!(#(#lines, "\n"),*))
}

/// The value of `size` or `align`, or 0 if it is not given.
pub fn or_zero(value: Option<&Expr>) -> TokenStream {
    value.map_or_else(|| quote!(0), Expr::to_token_stream)
}
