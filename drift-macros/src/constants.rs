//! `GpuStruct` for enums and flags, which are integers with named values.

use crate::attributes::{self, Options};
use crate::errors::Errors;
use crate::names::Name;
use crate::target::Target;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DataEnum, DeriveInput, Fields};

pub fn derive_enum(input: &DeriveInput, data: &DataEnum, errors: &mut Errors) -> TokenStream {
    let options = Options::parse(&input.attrs, "gpu", &["name", "crate"], errors);
    let mut names = Vec::new();
    for variant in &data.variants {
        let options = Options::parse(&variant.attrs, "gpu", &["name"], errors);
        let name = Name::new(&variant.ident, &options, "gpu");
        name.check_suffix(errors);
        name.check_distinct(&names, errors);
        names.push(name);
        if !matches!(variant.fields, Fields::Unit) {
            errors.add(
                &variant.fields,
                "an enum is one integer on the GPU, so it cannot have fields",
            );
        }
    }
    if data.variants.is_empty() {
        return errors.refuse(&input.ident, "an enum with no variants has no value to store");
    }
    if data.variants.iter().any(|variant| !matches!(variant.fields, Fields::Unit)) {
        return TokenStream::new();
    }

    let target = Target::new(input, &options);
    let (root, rust_name) = (&target.root, input.ident.to_string());
    let signed =
        ["i8", "i16", "i32"].iter().any(|int| attributes::has_word(&input.attrs, "repr", int));
    let scalar = if signed { "i32" } else { "u32" };
    let int = format_ident!("{scalar}");
    let int = quote!(::core::primitive::#int);
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let names = names.iter().map(|name| &name.text);
    let docs = data.variants.iter().map(|variant| attributes::docs(&variant.attrs));
    let checks: Vec<_> = variants
        .iter()
        .map(|variant| {
            let value = quote!(Self::#variant as ::core::primitive::i128);
            let rule = quote!(#root::__private::rules::discriminant(#value, #signed));
            target.check(variant.span(), &target.place(variant), rule)
        })
        .collect();
    let integer = Integer {
        scalar,
        values: quote! {
            [#(#root::__private::constant(#names, #docs, Self::#variants as ::core::primitive::i64)),*]
        },
        encode: quote! {
            let __drift_value = match self { #(Self::#variants => Self::#variants as #int,)* };
            <#int as #root::GpuType>::encode(&__drift_value, __drift_out);
        },
        decode: quote! {
            match <#int as #root::GpuType>::decode(__drift_bytes)? {
                #(__drift_value if __drift_value == Self::#variants as #int => {
                    ::core::result::Result::Ok(Self::#variants)
                })*
                __drift_value => ::core::result::Result::Err(#root::BytesError::InvalidValue {
                    ty: #rust_name,
                    value: ::core::convert::From::from(__drift_value),
                }),
            }
        },
    };
    let mut expansion = integer.expand(&target, &options, errors);
    if !expansion.is_empty() {
        expansion.extend(target.separately(&checks));
    }
    expansion
}

pub fn derive_flags(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let options = Options::parse(&input.attrs, "gpu", &["flags", "name", "crate"], errors);
    let target = Target::new(input, &options);
    let (root, ident, rust_name) = (&target.root, &input.ident, input.ident.to_string());
    let flags = quote!(<#ident as #root::bitflags::Flags>::FLAGS);
    let integer = Integer {
        scalar: "u32",
        // `bits` is const only as the inherent method, so this loop cannot be a generic function.
        values: quote!({
            let mut __drift_values = [#root::__private::constant("", "", 0); #flags.len()];
            let mut __drift_index = 0;
            while __drift_index < __drift_values.len() {
                let __drift_flag = &#flags[__drift_index];
                __drift_values[__drift_index] = #root::__private::constant(
                    __drift_flag.name(),
                    "",
                    __drift_flag.value().bits() as ::core::primitive::i64,
                );
                __drift_index += 1;
            }
            __drift_values
        }),
        encode: quote!(#root::__private::encode_flags::<#ident>(self, __drift_out);),
        decode: quote!(#root::__private::decode_flags(#rust_name, __drift_bytes)),
    };
    integer.expand(&target, &options, errors)
}

/// What differs between an enum and a set of flags.
struct Integer {
    scalar: &'static str,
    /// An array of `Constant`.
    values: TokenStream,
    encode: TokenStream,
    decode: TokenStream,
}

impl Integer {
    fn expand(self, target: &Target, options: &Options, errors: &mut Errors) -> TokenStream {
        let Self { scalar, values, encode, decode } = self;
        let (root, ident) = (&target.root, &target.input.ident);
        let name = Name::new(ident, options, "gpu");
        name.check(errors);
        if !target.input.generics.params.is_empty() {
            return errors.refuse(&target.input.generics, "enums and flags cannot be generic");
        }
        let item = target.item(&name.text);
        let format = if scalar == "i32" { quote!(Sint32) } else { quote!(Uint32) };
        let record = target.record(&target.input.generics, true, false);
        // Flags are their bits. An enum is its discriminant only if `repr` makes that 32 bits.
        let is_bits =
            options.has("flags") || attributes::has_word(&target.input.attrs, "repr", scalar);
        let verbatim = quote! {
            #is_bits
                && ::core::mem::size_of::<Self>() == 4
                && <::core::primitive::u32 as #root::GpuType>::VERBATIM
        };
        quote! {
            #[automatically_derived]
            impl #root::GpuType for #ident {
                const TYPE: #root::layout::Type = #root::__private::constants_type(&const {
                    #root::__private::constants(#item, #scalar, &const { #values })
                });
                const VERBATIM: ::core::primitive::bool = #verbatim;

                #[inline]
                fn encode(&self, __drift_out: &mut [::core::primitive::u8]) {
                    #encode
                }

                fn decode(
                    __drift_bytes: &[::core::primitive::u8],
                ) -> ::core::result::Result<Self, #root::BytesError> {
                    #decode
                }
            }

            #[automatically_derived]
            impl #root::VertexType for #ident {
                const FORMAT: #root::VertexFormat = #root::VertexFormat::#format;
                const VERBATIM_ATTRIBUTE: ::core::primitive::bool = <Self as #root::GpuType>::VERBATIM;
                const __CONSTANTS: ::core::option::Option<&'static #root::layout::Type> =
                    ::core::option::Option::Some(&<Self as #root::GpuType>::TYPE);

                #[inline]
                fn encode_attribute(&self, __drift_out: &mut [::core::primitive::u8]) {
                    <Self as #root::GpuType>::encode(self, __drift_out);
                }
            }

            #record
        }
    }
}
