//! `#[derive(mpi::Data)]`.

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, parse_macro_input, parse_quote};

/// Describes a struct to MPI. Every field must be `Data`.
#[proc_macro_derive(Data)]
pub fn derive_data(input: TokenStream) -> TokenStream {
    let DeriveInput { ident, mut generics, data, .. } = parse_macro_input!(input);
    let syn::Data::Struct(syn::DataStruct { fields, .. }) = data else {
        let reason = "only a struct can be `Data`: a message may hold any bytes";
        return Error::new(ident.span(), reason).into_compile_error().into();
    };
    let (members, types) = (fields.members(), fields.iter().map(|field| &field.ty));
    let parameters: Vec<_> = generics.type_params().map(|param| param.ident.clone()).collect();
    for parameter in parameters {
        generics.make_where_clause().predicates.push(parse_quote!(#parameter: ::mpi::Data));
    }
    let (declared, arguments, bounds) = generics.split_for_impl();
    // Each closure ties the description to the field's real type, and makes that type be `Data`.
    quote! {
        #[automatically_derived]
        unsafe impl #declared ::mpi::Data for #ident #arguments #bounds {
            fn datatype() -> ::mpi::Datatype {
                ::mpi::Datatype::of_struct::<Self>(|| ::std::vec![#((
                    ::core::mem::offset_of!(Self, #members),
                    ::mpi::Datatype::of_field::<Self, #types>(|whole| &raw const whole.#members),
                )),*])
            }
        }
    }
    .into()
}
