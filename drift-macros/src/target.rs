//! The type that a derive is for, and the tokens that all derives have in common.

use crate::attributes::{self, Options};
use crate::crate_path;
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::DeriveInput;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

/// The type that a derive is for.
pub struct Target<'a> {
    pub input: &'a DeriveInput,
    /// The path of drift-types.
    pub root: TokenStream,
}

impl<'a> Target<'a> {
    pub fn new(input: &'a DeriveInput, options: &Options) -> Self {
        let root =
            options.crate_path.as_ref().map_or_else(crate_path::find, ToTokens::to_token_stream);
        Self { input, root }
    }

    /// `<ty as Trait>`, placed so that a missing implementation is reported once, on `ty`.
    pub fn as_trait(&self, ty: &syn::Type, name: &str) -> TokenStream {
        let root = respan(self.root.clone(), ty.span());
        let name = syn::Ident::new(name, ty.span());
        quote_spanned!(ty.span()=> <#ty as #root::#name>)
    }

    /// An expression for the type's `Item`.
    pub fn item(&self, wgsl_name: &str) -> TokenStream {
        let root = &self.root;
        let docs = attributes::docs(&self.input.attrs);
        let rust_name = self.input.ident.to_string();
        // Cargo sets the first for binaries and examples, and the second for tests and benchmarks.
        let in_executable = ["CARGO_BIN_NAME", "CARGO_TARGET_TMPDIR"]
            .iter()
            .any(|name| std::env::var_os(name).is_some());
        quote! {
            #root::__private::item(
                #wgsl_name,
                #docs,
                ::core::concat!(::core::module_path!(), "::", #rust_name),
                #in_executable || ::core::cfg!(test),
            )
        }
    }

    /// `Type::member`, for messages.
    pub fn place(&self, member: &syn::Ident) -> String {
        format!("{}::{}", self.input.ident.unraw(), member.unraw())
    }

    /// A statement that stops constant evaluation at `span` if `rule` gives a fault.
    pub fn check(&self, span: Span, place: &str, rule: TokenStream) -> TokenStream {
        let root = &self.root;
        let panic = quote_spanned!(span=> ::core::panic!("{}", __drift_fault.as_str()));
        let fault = syn::Ident::new("__drift_fault", span);
        quote! {
            if let ::core::option::Option::Some(#fault) = #root::__private::blame(#place, #rule) {
                #panic
            }
        }
    }

    /// A check that applies only if the type is `Pod`.
    pub fn check_if_pod(&self, span: Span, place: &str, rule: TokenStream) -> TokenStream {
        let (ident, check) = (&self.input.ident, self.check(span, place, rule));
        let (_, arguments, _) = self.input.generics.split_for_impl();
        let is_pod = self.probe(quote!(#ident #arguments), quote!(IS_POD));
        quote!(match #is_pod { true => { #check } false => {} })
    }

    /// An item of `Probe<ty>`, which depends on the traits that `ty` has.
    pub fn probe(&self, ty: impl ToTokens, item: TokenStream) -> TokenStream {
        let root = &self.root;
        quote!({
            #[allow(unused_imports)]
            use #root::__private::Fallback as _;
            <#root::__private::Probe<#ty>>::#item
        })
    }

    /// Implements `Record`, for the faces that the type has.
    pub fn record(&self, generics: &syn::Generics, buffer: bool, vertex: bool) -> TokenStream {
        let (root, ident) = (&self.root, &self.input.ident);
        let (parameters, arguments, bounds) = generics.split_for_impl();
        let face = |present, value| match present {
            true => quote!(::core::option::Option::Some(&#value)),
            false => quote!(::core::option::Option::None),
        };
        let buffer = face(buffer, quote!(<Self as #root::GpuType>::TYPE));
        let vertex = face(vertex, quote!(<Self as #root::Vertex>::LAYOUT));
        quote! {
            #[automatically_derived]
            impl #parameters #root::Record for #ident #arguments #bounds {
                const DEFINITION: #root::layout::Definition =
                    #root::layout::Definition { buffer: #buffer, vertex: #vertex };
            }
        }
    }

    /// Makes each check a constant of its own, so that one failure hides no other.
    pub fn separately(&self, checks: &[TokenStream]) -> TokenStream {
        let ident = &self.input.ident;
        let checks = checks.iter().map(|check| replace_self(check.clone(), ident));
        quote!(#(const _: () = { #checks };)*)
    }
}

fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let moved = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_iter().map(moved).collect()
}

/// Spells out `Self`, as in `[f32; Self::COUNT]`, for use outside an `impl`.
pub fn replace_self(tokens: TokenStream, name: &syn::Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            let mut name = name.clone();
            name.set_span(name.span().located_at(ident.span()));
            TokenTree::Ident(name)
        }
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), replace_self(group.stream(), name));
            replaced.set_span(group.span());
            TokenTree::Group(replaced)
        }
        other => other,
    };
    tokens.into_iter().map(replace).collect()
}
