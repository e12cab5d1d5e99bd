//! The attributes of kea. Use them through the `kea` library, which documents them.
//!
//! Each one leaves its function as it is and registers a description of it. Behaviour lives in the library.

mod function;
mod options;
mod precondition;

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Result};

use function::{Function, Subject};
use options::Options;

/// A property: whenever `when` holds on screen, this interaction must pass its assertions.
///
/// The function takes `&App` and then any models, as `&mut Model` or `&Model`. It returns `()` or a `Result`.
///
/// | Option | Meaning |
/// |---|---|
/// | `when = \|s\| ...` | The precondition, over the `Screen` and then the function's models. Without it: always |
/// | `weight = 2.0` | How often it is chosen, against other enabled properties. The default is 1 |
/// | `max_checks = 5` | It is not checked again after this many checks |
#[proc_macro_attribute]
pub fn property(options: TokenStream, item: TokenStream) -> TokenStream {
    register("property", item, |function| {
        let Options { when, weight, max_checks } = syn::parse(options)?;
        let mut models = function.models(Subject::App)?;
        let when = precondition::expand(when.as_ref(), &mut models)?;
        let body = function.code(Subject::App, &models)?;
        Ok(quote! {
            Property(::kea::__private::Property { when: #when, body: #body, weight: #weight, max_checks: #max_checks })
        })
    })
}

/// An invariant: a function of `&Screen`, and then any `&Model`, that must pass on every settled screen of the app.
#[proc_macro_attribute]
pub fn invariant(options: TokenStream, item: TokenStream) -> TokenStream {
    register_hook("invariant", quote!(Invariant), Subject::Screen, options, item)
}

/// An initializer: a function of `&App`, and then any models, that runs at the start and after every reset.
#[proc_macro_attribute]
pub fn initializer(options: TokenStream, item: TokenStream) -> TokenStream {
    register_hook("initializer", quote!(Initializer), Subject::App, options, item)
}

/// A function of `&App` that runs at every reset while the app is stopped, to remove what clearing its data leaves
/// behind: files in shared storage, or an account on a test server.
#[proc_macro_attribute]
pub fn on_reset(options: TokenStream, item: TokenStream) -> TokenStream {
    register_hook("on_reset", quote!(OnReset), Subject::App, options, item)
}

/// A main path: a function that returns the `Steps` to where a precondition holds. The `guided` policy follows it.
#[proc_macro_attribute]
pub fn main_path(options: TokenStream, item: TokenStream) -> TokenStream {
    register("main_path", item, |function| {
        refuse_options("main_path", options)?;
        let signature = &function.item.sig;
        if let Some(parameter) = signature.inputs.first() {
            return Err(Error::new_spanned(
                parameter,
                "a main path takes no parameters: `fn name() -> Steps`",
            ));
        }
        let syn::ReturnType::Type(_, returned) = &signature.output else {
            return Err(Error::new_spanned(
                &signature.ident,
                "a main path returns its steps: `fn name() -> Steps`",
            ));
        };
        let mut name = signature.ident.clone();
        name.set_span(name.span().located_at(returned.span()));
        // A bare call in the closure would be a clippy warning in the user's crate.
        Ok(quote_spanned!(returned.span()=> MainPath(&|| { let steps: ::kea::Steps = #name(); steps })))
    })
}

fn register_hook(
    attribute: &str,
    role: Tokens,
    subject: Subject,
    options: TokenStream,
    item: TokenStream,
) -> TokenStream {
    register(attribute, item, |function| {
        refuse_options(attribute, options)?;
        let code = function.code(subject, &function.models(subject)?)?;
        Ok(quote!(#role(#code)))
    })
}

fn refuse_options(attribute: &str, options: TokenStream) -> Result<()> {
    if options.is_empty() {
        Ok(())
    } else {
        Err(Error::new_spanned(Tokens::from(options), format!("`#[kea::{attribute}]` takes no options")))
    }
}

/// After a mistake the item is kept, so that the one error is not followed by others about its absence.
fn register(
    attribute: &str,
    item: TokenStream,
    role: impl FnOnce(&Function) -> Result<Tokens>,
) -> TokenStream {
    let expanded = Function::parse(attribute, item.clone().into()).and_then(|function| {
        let role = role(&function)?;
        let Function { item, ignored } = &function;
        let name = syn::ext::IdentExt::unraw(&item.sig.ident).to_string();
        let (file, line) = (
            quote_spanned!(item.sig.ident.span()=> file!()),
            quote_spanned!(item.sig.ident.span()=> line!()),
        );
        Ok(quote! {
            #item
            ::kea::__private::submit! {
                ::kea::__private::Registration {
                    module_path: module_path!(),
                    name: #name,
                    file: #file,
                    line: #line,
                    ignored: #ignored,
                    role: ::kea::__private::Role::#role,
                }
            }
        })
    });
    let kept = |error: Error| {
        let (error, item) = (error.into_compile_error(), Tokens::from(item));
        quote!(#error #[allow(dead_code)] #item)
    };
    expanded.unwrap_or_else(kept).into()
}
