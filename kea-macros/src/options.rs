//! The options of `#[kea::property(...)]`.

use proc_macro2::TokenStream as Tokens;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Ident, Lit, Result, Token};

const KNOWN: &str = "the options are `when = |s| ...`, `weight = 2.0` and `max_checks = 5`";

pub struct Options {
    pub when: Option<Expr>,
    /// An `f64`.
    pub weight: Tokens,
    /// An `Option<u64>`.
    pub max_checks: Tokens,
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let (mut when, mut weight, mut max_checks) = (None, None, None);
        while !input.is_empty() {
            let name: Ident = input.parse().map_err(|error| Error::new(error.span(), KNOWN))?;
            let slot = match name.to_string().as_str() {
                "when" => &mut when,
                "weight" => &mut weight,
                "max_checks" => &mut max_checks,
                _ => return Err(Error::new(name.span(), format!("unknown option `{name}`: {KNOWN}"))),
            };
            input.parse::<Token![=]>()?;
            if slot.replace(input.parse::<Expr>()?).is_some() {
                return Err(Error::new(name.span(), format!("`{name}` is given twice")));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        let weight = match weight {
            Some(weight) => above_zero(&weight, "`weight` is a number above 0", true)?,
            None => quote!(1.0),
        };
        let max_checks = match max_checks {
            Some(most) => {
                let most = above_zero(&most, "`max_checks` is a whole number above 0", false)?;
                quote!(::core::option::Option::Some(#most))
            }
            None => quote!(::core::option::Option::None),
        };
        Ok(Self { when, weight, max_checks })
    }
}

/// A literal is checked here; a constant is left to the compiler.
fn above_zero(value: &Expr, rule: &str, is_float: bool) -> Result<Tokens> {
    let number = match value {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(whole) => whole.base10_parse::<f64>()?,
            Lit::Float(fraction) if is_float => fraction.base10_parse::<f64>()?,
            _ => 0.0,
        },
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), .. }) => 0.0,
        constant if is_float => return Ok(quote!((#constant) as f64)),
        constant => return Ok(quote!((#constant) as u64)),
    };
    match (number > 0.0 && number.is_finite(), is_float) {
        (false, _) => Err(Error::new_spanned(value, rule)),
        (true, true) => Ok(number.into_token_stream()),
        (true, false) => Ok((number as u64).into_token_stream()),
    }
}
