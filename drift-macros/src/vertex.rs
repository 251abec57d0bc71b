//! `Vertex`.

use crate::attributes::{self, Options, or_zero};
use crate::errors::Errors;
use crate::names::Name;
use crate::target::{Target, replace_self};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Field, Fields, Ident};

/// A field that is an attribute, or several.
struct Member<'a> {
    field: &'a Field,
    ident: &'a Ident,
    name: Name,
    options: Options,
    /// `<Type as VertexType>`
    vertex: TokenStream,
}

pub fn derive(input: &DeriveInput, fields: &Fields, errors: &mut Errors) -> TokenStream {
    let allowed = ["instance", "location", "storage", "name", "crate"];
    let options = Options::parse(&input.attrs, "vertex", &allowed, errors);
    let target = Target::new(input, &options);
    let storage = options.has("storage");
    let mut name = Name::new(&input.ident, &options, "vertex");
    if storage && options.name.is_none() {
        name.text.push_str("Input");
    }
    name.check_type(errors);
    let members = members(&target, fields, storage, errors);
    if !input.generics.params.is_empty() {
        return errors.refuse(&input.generics, "a vertex record cannot be generic");
    }
    if members.is_empty() {
        return errors.refuse(&input.ident, "a vertex record needs at least one attribute");
    }

    let (root, ident) = (&target.root, &input.ident);
    let build = quote!(#root::__private::vertex);
    let slots = members.iter().map(|member| slot(&target, member, storage));
    let first_location = or_zero(options.location.as_ref());
    let slots = replace_self(quote!(#build::place([#(#slots),*], #first_location)), ident);
    let (stride, encode, record) = if storage {
        let gpu = quote!(<Self as #root::GpuType>);
        // `GpuStruct` sees the attribute too, and implements `Record` for both.
        (quote!(#gpu::SIZE), quote!(#gpu::encode(self, __drift_out);), TokenStream::new())
    } else {
        let record = target.record(&input.generics, false, true);
        (quote!(#build::packed_stride(__DRIFT_SLOTS)), encode(&target, &members), record)
    };
    let (item, instance) = (target.item(&name.text), options.has("instance"));
    let checks = target.separately(&checks(&target, &members, storage));
    quote! {
        const _: () = {
            const __DRIFT_SLOTS: &[#build::Slot] = &#slots;

            #[automatically_derived]
            impl #root::Vertex for #ident {
                const LAYOUT: #root::vertex::VertexLayout = #build::layout(
                    #item,
                    #stride,
                    #instance,
                    &const {
                        #build::attributes::<{ #build::count_attributes(__DRIFT_SLOTS) }>(__DRIFT_SLOTS)
                    },
                );

                #[inline]
                fn encode_vertex(&self, __drift_out: &mut [::core::primitive::u8]) {
                    #encode
                }
            }
            #record
            #checks
        };
    }
}

fn members<'a>(
    target: &Target,
    fields: &'a Fields,
    storage: bool,
    errors: &mut Errors,
) -> Vec<Member<'a>> {
    let mut members = Vec::<Member>::new();
    for (field, ident) in fields.iter().filter_map(|field| Some((field, field.ident.as_ref()?))) {
        let allowed = ["location", "normalized", "name", "skip"];
        let options = Options::parse(&field.attrs, "vertex", &allowed, errors);
        if options.has("skip") || storage && attributes::has_word(&field.attrs, "gpu", "skip") {
            continue;
        }
        let name = Name::new(ident, &options, "vertex");
        name.check(errors);
        name.check_distinct(members.iter().map(|member| &member.name), errors);
        let vertex = target.as_trait(&field.ty, "VertexType");
        members.push(Member { field, ident, name, options, vertex });
    }
    members
}

/// An expression for a field's `Slot`.
fn slot(target: &Target, member: &Member, storage: bool) -> TokenStream {
    let Member { field, ident, name, options, vertex } = member;
    let (root, name, docs) = (&target.root, &name.text, attributes::docs(&field.attrs));
    let location = match &options.location {
        Some(location) => quote!(::core::option::Option::Some(#location)),
        None => quote!(::core::option::Option::None),
    };
    let normalized = options.has("normalized");
    let rust_name = ident.unraw().to_string();
    let in_storage =
        storage.then(|| quote!(.in_storage(&<Self as #root::GpuType>::TYPE, #rust_name)));
    quote! {
        #root::__private::vertex::Slot::new(
            #name, #docs, #vertex::FORMAT, #vertex::COLUMNS, #vertex::__CONSTANTS, #location, #normalized,
        ) #in_storage
    }
}

fn encode(target: &Target, members: &[Member]) -> TokenStream {
    let root = &target.root;
    let packed = attributes::has_word(&target.input.attrs, "repr", "packed");
    let writes = members.iter().enumerate().map(|(index, Member { ident, vertex, .. })| {
        let value = if packed { quote!(&{ self.#ident }) } else { quote!(&self.#ident) };
        let slot = quote!(__DRIFT_SLOTS[#index]);
        let range = quote!(const { #slot.offset() }..const { #slot.end() });
        quote!(#vertex::encode_attribute(#value, &mut __drift_out[#range]);)
    });
    quote! {
        __drift_out[..<Self as #root::Vertex>::STRIDE].fill(0);
        #(#writes)*
    }
}

fn checks(target: &Target, members: &[Member], storage: bool) -> Vec<TokenStream> {
    let (root, ident) = (&target.root, &target.input.ident);
    let (build, rules) = (quote!(#root::__private::vertex), quote!(#root::__private::rules));
    let has_repr = target.input.attrs.iter().any(|attribute| attribute.path().is_ident("repr"));
    // With `storage`, `GpuStruct` has made the proof for `Pod` already.
    let may_be_pod = has_repr && !storage;
    let mut checks = Vec::new();
    for (index, Member { ident, options, vertex, .. }) in members.iter().enumerate() {
        let place = target.place(ident);
        let span = options.location.as_ref().map_or(ident.span(), Spanned::span);
        checks.push(target.check(span, &place, quote!(#build::check_slot(__DRIFT_SLOTS, #index))));
        if let Some(key) = options.key("normalized") {
            checks.push(target.check(
                key.span(),
                &place,
                quote!(#build::check_normalized(#vertex::FORMAT)),
            ));
        }
        if may_be_pod {
            let in_rust = quote!(::core::mem::offset_of!(Self, #ident));
            let on_gpu = quote!(__DRIFT_SLOTS[#index].offset());
            let rule = quote!(#rules::pod_field(#vertex::VERBATIM_ATTRIBUTE, #in_rust, #on_gpu));
            checks.push(target.check_if_pod(ident.span(), &place, rule));
        }
    }
    let (place, stride) = (ident.unraw().to_string(), quote!(<Self as #root::Vertex>::STRIDE));
    if storage {
        let ty = quote!(<Self as #root::GpuType>::TYPE);
        checks.push(target.check(ident.span(), &place, quote!(#build::check_storage(&#ty))));
    }
    if may_be_pod {
        let rule = quote!(#rules::pod_size(::core::mem::size_of::<Self>(), #stride));
        checks.push(target.check_if_pod(ident.span(), &place, rule));
    }
    checks
}
