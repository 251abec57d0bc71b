//! `GpuStruct` for structs.

use crate::attributes::{self, Options, or_zero};
use crate::errors::Errors;
use crate::names::Name;
use crate::target::Target;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Field, Fields, Generics, Ident, parse_quote};

/// A field that the GPU sees.
struct Member<'a> {
    field: &'a Field,
    ident: &'a Ident,
    name: Name,
    options: Options,
    /// `<Type as GpuType>`
    gpu: TokenStream,
}

pub fn derive(input: &DeriveInput, fields: &Fields, errors: &mut Errors) -> TokenStream {
    let allowed = ["uniform", "name", "size", "align", "crate"];
    let options = Options::parse(&input.attrs, "gpu", &allowed, errors);
    let target = Target::new(input, &options);
    let name = Name::new(&input.ident, &options, "gpu");
    name.check_type(errors);

    let (mut members, mut host_fields) = (Vec::<Member>::new(), Vec::new());
    for (field, ident) in fields.iter().filter_map(|field| Some((field, field.ident.as_ref()?))) {
        let options =
            Options::parse(&field.attrs, "gpu", &["name", "size", "align", "skip"], errors);
        if options.has("skip") {
            host_fields.push((ident, &field.ty));
            continue;
        }
        let name = Name::new(ident, &options, "gpu");
        name.check(errors);
        name.check_distinct(members.iter().map(|member| &member.name), errors);
        members.push(Member {
            field,
            ident,
            name,
            options,
            gpu: target.as_trait(&field.ty, "GpuType"),
        });
    }
    let Some(last) = members.last() else {
        return errors.refuse(&input.ident, "a WGSL struct needs at least one field");
    };

    let (root, ident) = (&target.root, &input.ident);
    let generics = bounded(&target, members.iter().map(|member| &member.field.ty));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let ty = layout(&target, &name, &options, &members);
    let offsets: Vec<_> = (0..members.len())
        .map(|index| quote!(const { <Self as #root::GpuType>::TYPE.fields()[#index].offset }))
        .collect();
    let idents: Vec<_> = members.iter().map(|member| member.ident).collect();
    let gpu: Vec<_> = members.iter().map(|member| &member.gpu).collect();
    let (last_offset, last_ident, last_gpu) = (offsets.last(), last.ident, &last.gpu);
    // Braces copy a field out of a packed struct, where it cannot be borrowed.
    let packed = attributes::has_word(&input.attrs, "repr", "packed");
    let borrow = |ident| if packed { quote!(&{ self.#ident }) } else { quote!(&self.#ident) };
    let (values, last_value) = (idents.iter().map(|ident| borrow(*ident)), borrow(last_ident));
    let ends = offsets[1..].iter().cloned().chain([TokenStream::new()]);
    let host_fields = host_fields.iter().map(|(ident, ty)| {
        let place = target.place(ident);
        let value = target.probe(ty, quote!(host_field(#place)));
        quote!(#ident: #value?)
    });
    let dense_bytes = target.probe(quote!(Self), quote!(dense_bytes(__drift_values)));

    // A generic record has no layout until it is used, so its checks wait until then.
    let checks = checks(&target, &options, &members);
    let (checks_now, checks_on_use) = match input.generics.params.is_empty() {
        true => (target.separately(&checks), TokenStream::new()),
        false => (TokenStream::new(), quote!(#(#checks)*)),
    };
    let is_vertex = attributes::has_word(&input.attrs, "vertex", "storage");
    let record = target.record(&generics, true, is_vertex);
    quote! {
        #[automatically_derived]
        impl #parameters #root::GpuType for #ident #arguments #bounds {
            const TYPE: #root::layout::Type = #ty;
            const SIZE: ::core::primitive::usize = {
                #checks_on_use
                <Self as #root::GpuType>::TYPE.size()
            };
            const VERBATIM: ::core::primitive::bool =
                #(#gpu::VERBATIM && ::core::mem::offset_of!(Self, #idents) == #offsets &&)*
                ::core::mem::size_of::<Self>() == <Self as #root::GpuType>::SIZE;

            #[inline]
            fn byte_len(&self) -> ::core::primitive::usize {
                #root::__private::byte_len::<Self>(
                    const { #last_gpu::TYPE.is_runtime_sized() },
                    #last_offset + #last_gpu::byte_len(#last_value),
                )
            }

            #[inline(always)]
            fn encode(&self, __drift_out: &mut [::core::primitive::u8]) {
                let __drift_out = &mut __drift_out[..<Self as #root::GpuType>::byte_len(self)];
                #({
                    let __drift_value = #values;
                    let __drift_len = #gpu::byte_len(__drift_value);
                    let __drift_slot = &mut __drift_out[#offsets..#ends];
                    #gpu::encode(__drift_value, &mut __drift_slot[..__drift_len]);
                    __drift_slot[__drift_len..].fill(0);
                })*
            }

            fn decode(
                __drift_bytes: &[::core::primitive::u8],
            ) -> ::core::result::Result<Self, #root::BytesError> {
                ::core::result::Result::Ok(Self {
                    #(#idents: #gpu::decode(&__drift_bytes[#offsets..])?,)*
                    #(#host_fields,)*
                })
            }

            #[inline]
            fn __tail_len(&self) -> ::core::primitive::usize {
                #last_gpu::__tail_len(#last_value)
            }

            #[inline]
            fn __dense_bytes(
                __drift_values: &[Self],
            ) -> ::core::option::Option<&[::core::primitive::u8]> #dense_bytes
        }
        #record
        #checks_now
    }
}

/// An expression for the struct's `Type`.
fn layout(target: &Target, name: &Name, options: &Options, members: &[Member]) -> TokenStream {
    let root = &target.root;
    let fields = members.iter().map(|Member { field, ident, name, options, gpu }| {
        let (name, rust_name) = (&name.text, ident.unraw().to_string());
        let docs = attributes::docs(&field.attrs);
        let (size, align) = (or_zero(options.size.as_ref()), or_zero(options.align.as_ref()));
        quote!(#root::__private::field(#name, #rust_name, #docs, &#gpu::TYPE, #size, #align))
    });
    let (item, uniform) = (target.item(&name.text), options.has("uniform"));
    let (size, align) = (or_zero(options.size.as_ref()), or_zero(options.align.as_ref()));
    quote! {
        #root::__private::struct_type(
            &const {
                #root::__private::structure(
                    #item,
                    &const { #root::__private::place([#(#fields),*]) },
                    #uniform,
                )
            },
            #size,
            #align,
        )
    }
}

fn checks(target: &Target, options: &Options, members: &[Member]) -> Vec<TokenStream> {
    let (root, ident) = (&target.root, &target.input.ident);
    let (rules, ty) = (quote!(#root::__private::rules), quote!(<Self as #root::GpuType>::TYPE));
    // `Pod` cannot be derived without a `repr`, so most records are spared those checks.
    let may_be_pod = target.input.attrs.iter().any(|attribute| attribute.path().is_ident("repr"));
    let mut checks = Vec::new();
    for (index, Member { ident, options: own, gpu, .. }) in members.iter().enumerate() {
        let (place, span) = (target.place(ident), ident.span());
        let is_last = index + 1 == members.len();
        checks.push(target.check(span, &place, quote!(#rules::member(&#gpu::TYPE, #is_last))));
        if let Some(size) = &own.size {
            checks.push(target.check(
                size.span(),
                &place,
                quote!(#rules::size(&#gpu::TYPE, #size)),
            ));
        }
        if let Some(align) = &own.align {
            checks.push(target.check(
                align.span(),
                &place,
                quote!(#rules::align(#gpu::ALIGN, #align)),
            ));
        }
        if options.has("uniform") {
            checks.push(target.check(
                span,
                &place,
                quote!(#rules::uniform_field(#ty.fields(), #index)),
            ));
        }
        if may_be_pod {
            let in_rust = quote!(::core::mem::offset_of!(Self, #ident));
            let rule =
                quote!(#rules::pod_field(#gpu::VERBATIM, #in_rust, #ty.fields()[#index].offset));
            checks.push(target.check_if_pod(span, &place, rule));
        }
    }
    let place = ident.unraw().to_string();
    if let Some(size) = &options.size {
        checks.push(target.check(
            size.span(),
            &place,
            quote!(#root::__private::struct_size(&#ty, #size)),
        ));
    }
    if let Some(align) = &options.align {
        let natural = quote!(#root::__private::extent(#ty.fields()).0);
        checks.push(target.check(align.span(), &place, quote!(#rules::align(#natural, #align))));
    }
    if may_be_pod {
        let rule = quote!(#rules::pod_size(::core::mem::size_of::<Self>(), #ty.size()));
        checks.push(target.check_if_pod(ident.span(), &place, rule));
    }
    checks
}

/// A newtype is its field: WGSL does not see it.
pub fn derive_newtype(input: &DeriveInput, field: &Field, errors: &mut Errors) -> TokenStream {
    let options = Options::parse(&input.attrs, "gpu", &["crate"], errors);
    Options::parse(&field.attrs, "gpu", &[], errors);
    let target = Target::new(input, &options);
    let (root, ident, gpu) = (&target.root, &input.ident, target.as_trait(&field.ty, "GpuType"));
    let generics = bounded(&target, [&field.ty]);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters #root::GpuType for #ident #arguments #bounds {
            const TYPE: #root::layout::Type = #gpu::TYPE;
            const VERBATIM: ::core::primitive::bool =
                #gpu::VERBATIM && ::core::mem::offset_of!(Self, 0) == 0;

            #[inline]
            fn byte_len(&self) -> ::core::primitive::usize {
                #gpu::byte_len(&self.0)
            }

            #[inline]
            fn __tail_len(&self) -> ::core::primitive::usize {
                #gpu::__tail_len(&self.0)
            }

            #[inline(always)]
            fn encode(&self, __drift_out: &mut [::core::primitive::u8]) {
                #gpu::encode(&self.0, __drift_out);
            }

            #[inline]
            fn decode(
                __drift_bytes: &[::core::primitive::u8],
            ) -> ::core::result::Result<Self, #root::BytesError> {
                #gpu::decode(__drift_bytes).map(Self)
            }
        }
    }
}

/// The type's generics, with `GpuType` required of the fields if it has type parameters.
fn bounded<'a>(target: &Target, types: impl IntoIterator<Item = &'a syn::Type>) -> Generics {
    let (root, mut generics) = (&target.root, target.input.generics.clone());
    if generics.type_params().next().is_some() {
        for ty in types {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #root::GpuType));
        }
    }
    generics
}
