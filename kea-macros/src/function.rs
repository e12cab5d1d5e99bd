//! The function under an attribute: its shape, its models, and the call to it.

use proc_macro2::TokenStream as Tokens;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, FnArg, ItemFn, Meta, Result, Type, TypeReference};

pub struct Function {
    /// Without its `#[ignore]`.
    pub item: ItemFn,
    /// An `Option<&str>`.
    pub ignored: Tokens,
}

/// What the first parameter is.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    App,
    Screen,
}

impl Function {
    pub fn parse(attribute: &str, item: Tokens) -> Result<Self> {
        let mut item: ItemFn = syn::parse2(item).map_err(|error| {
            Error::new(error.span(), format!("`#[kea::{attribute}]` goes on a function: {error}"))
        })?;
        let signature = &item.sig;
        if let Some(keyword) = signature.asyncness {
            return Err(Error::new(keyword.span, "kea's calls wait by themselves: remove `async`"));
        }
        if let Some(keyword) = signature.unsafety {
            return Err(Error::new(keyword.span, "kea cannot call an `unsafe` function"));
        }
        if signature.generics.type_params().next().is_some()
            || signature.generics.const_params().next().is_some()
        {
            return Err(Error::new_spanned(&signature.generics, "kea cannot call a generic function"));
        }
        let is_libtests =
            |name: &&syn::Attribute| name.path().is_ident("test") || name.path().is_ident("should_panic");
        if let Some(attr) = item.attrs.iter().find(is_libtests) {
            return Err(Error::new_spanned(
                attr,
                "this attribute is for libtest, and does not work with kea's",
            ));
        }
        let mut ignored = quote!(::core::option::Option::None);
        for attr in item.attrs.extract_if(.., |attr| attr.path().is_ident("ignore")) {
            ignored = match &attr.meta {
                Meta::Path(_) => quote!(::core::option::Option::Some("")),
                Meta::NameValue(syn::MetaNameValue { value, .. }) => {
                    quote!(::core::option::Option::Some(#value))
                }
                Meta::List(_) => {
                    return Err(Error::new_spanned(attr, "write `#[ignore]` or `#[ignore = \"why\"]`"));
                }
            };
        }
        Ok(Self { item, ignored })
    }

    /// The types of its parameters after the first.
    pub fn models(&self, subject: Subject) -> Result<Vec<Type>> {
        let mut models: Vec<Type> = Vec::new();
        for reference in self.parameters(subject)?.into_iter().skip(1) {
            if subject == Subject::Screen && reference.mutability.is_some() {
                return Err(Error::new_spanned(reference, "an invariant only reads a model: remove `mut`"));
            }
            if models.iter().any(|model| is_same_type(model, &reference.elem)) {
                return Err(Error::new_spanned(
                    reference,
                    "there is one model of each type, and this one is taken twice",
                ));
            }
            models.push((*reference.elem).clone());
        }
        Ok(models)
    }

    /// A `Code` that calls it. `models` are all that it depends on, its precondition's included.
    pub fn code(&self, subject: Subject, models: &[Type]) -> Result<Tokens> {
        let parameters = self.parameters(subject)?;
        let (mut borrows, mut arguments) = (Vec::new(), Vec::new());
        for (position, reference) in parameters.iter().enumerate() {
            let (model, span) = (&reference.elem, reference.span());
            let value = format_ident!("__kea_{position}", span = span);
            if position == 0 {
                arguments.push(value.into_token_stream());
            } else {
                borrows.push(quote_spanned!(span=> let #value = __kea_models.get::<#model>();));
                arguments.push(quote_spanned!(span=> &mut #value.borrow_mut()));
            }
        }
        let (name, span) = (&self.item.sig.ident, parameters[0].span());
        let returned = match &self.item.sig.output {
            syn::ReturnType::Type(_, returned) => returned.span(),
            syn::ReturnType::Default => name.span(),
        };
        let call = quote_spanned!(returned=> ::kea::__private::Returned::into_result(__kea_returned));
        let run = quote_spanned! {span=>
            &|__kea_0, __kea_models| {
                #(#borrows)*
                #[allow(clippy::let_unit_value, clippy::unnecessary_mut_passed)]
                let __kea_returned = #name(#(#arguments),*);
                #call
            }
        };
        Ok(quote! {
            ::kea::__private::Code { run: #run, models: || ::std::vec![#(::core::any::TypeId::of::<#models>()),*] }
        })
    }

    fn parameters(&self, subject: Subject) -> Result<Vec<&TypeReference>> {
        let first = match subject {
            Subject::App => "the first parameter must be `app: &App`",
            Subject::Screen => "the first parameter must be `s: &Screen`",
        };
        let signature = &self.item.sig;
        if signature.inputs.is_empty() {
            return Err(Error::new(signature.paren_token.span.join(), first));
        }
        let parameters = signature.inputs.iter().enumerate().map(|(position, parameter)| {
            let expected =
                if position == 0 { first } else { "a model is taken by reference: `notes: &mut Notes`" };
            match parameter {
                FnArg::Typed(typed) => match ungrouped(&typed.ty) {
                    Type::Reference(reference) if position > 0 || reference.mutability.is_none() => {
                        Ok(reference)
                    }
                    other => Err(Error::new_spanned(other, expected)),
                },
                FnArg::Receiver(receiver) => {
                    Err(Error::new_spanned(receiver, "kea calls free functions, not methods"))
                }
            }
        });
        parameters.collect()
    }
}

/// A type that came through a `macro_rules!` macro is wrapped in an invisible group.
pub fn ungrouped(written: &Type) -> &Type {
    if let Type::Group(group) = written { ungrouped(&group.elem) } else { written }
}

pub fn is_same_type(a: &Type, b: &Type) -> bool {
    a.to_token_stream().to_string() == b.to_token_stream().to_string()
}
