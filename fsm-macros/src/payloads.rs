//! The fields of signals, between Rust's types and the language's.

use fsm_core::{MAX_FIELDS, Type};
use fsm_template::ast::{Name, PayloadField};
use syn::ext::IdentExt;
use syn::{Field, Fields, parse_quote};

use crate::idents;
use crate::spans::Spans;

/// Those of a variant's fields that expressions can read, which are the named ones of primitive type.
pub(crate) fn readable(fields: &Fields) -> impl Iterator<Item = (&syn::Ident, Type)> {
    fields.iter().filter_map(|field| field.ident.as_ref().zip(type_of(&field.ty))).take(MAX_FIELDS)
}

pub(crate) fn is_primitive(ty: &syn::Type) -> bool {
    type_of(ty).is_some()
}

fn type_of(ty: &syn::Type) -> Option<Type> {
    let name = match ty {
        syn::Type::Group(group) => return type_of(&group.elem),
        syn::Type::Path(path) => path.path.get_ident()?.to_string(),
        _ => return None,
    };
    match name.as_str() {
        "bool" => Some(Type::Bool),
        "f32" | "f64" => Some(Type::Float),
        "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" | "isize" => {
            Some(Type::Int)
        }
        _ => None,
    }
}

pub(crate) fn to_language(fields: &Fields, spans: &mut Spans) -> Vec<PayloadField> {
    let field = |(ident, ty): (&syn::Ident, _)| PayloadField {
        name: Name { text: ident.unraw().to_string(), span: spans.add(ident.span()), ident: None },
        ty,
    };
    readable(fields).map(field).collect()
}

pub(crate) fn to_rust(payload: &[PayloadField]) -> Fields {
    let fields = payload.iter().map(|PayloadField { name, ty }| -> Field {
        let (name, ty) =
            (idents::as_written(&name.text), quote::format_ident!("{}", rust_name(*ty)));
        parse_quote!(#name: #ty)
    });
    if payload.is_empty() { Fields::Unit } else { Fields::Named(parse_quote!({ #(#fields),* })) }
}

pub(crate) fn rust_name(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Int => "i64",
        Type::Float => "f64",
    }
}
