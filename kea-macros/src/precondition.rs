//! Splits a precondition at its top-level `&&`, so that kea can say which clause never held.

use proc_macro2::TokenStream as Tokens;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Error, Expr, ExprClosure, Pat, Result, Stmt, Type};

use crate::function::{is_same_type, ungrouped};

/// A `Precondition`. A model that only the closure names, as `notes: &Notes`, is added to `models`.
pub fn expand(when: Option<&Expr>, models: &mut Vec<Type>) -> Result<Tokens> {
    let (bindings, clauses) = match when.map(unwrapped) {
        None => (Vec::new(), Vec::new()),
        Some(Expr::Closure(closure)) => (bind(closure, models)?, split(&closure.body)),
        Some(Expr::Lit(literal)) => {
            return Err(Error::new_spanned(literal, "`when` is a closure: `when = |s| ...`"));
        }
        Some(function) => {
            let call = quote_spanned!(function.span()=> (#function)(__kea_screen));
            (Vec::new(), vec![(source_text(function), call)])
        }
    };
    let (texts, tests): (Vec<_>, Vec<_>) = clauses.into_iter().unzip();
    let (before, all) = (0..tests.len(), tests.len());
    Ok(quote! {
        ::kea::__private::Precondition {
            clauses: &[#(#texts),*],
            holding: &|__kea_screen, __kea_models| {
                #(#bindings)*
                #(
                    #[allow(clippy::redundant_closure_call, unused_parens)]
                    let __kea_holds: bool = #tests;
                    if !__kea_holds {
                        return #before;
                    }
                )*
                #all
            },
        }
    })
}

/// The closure's parameters, as `let` statements.
fn bind(closure: &ExprClosure, models: &mut Vec<Type>) -> Result<Vec<Tokens>> {
    let Some(screen) = closure.inputs.first() else {
        return Err(Error::new_spanned(closure, "a precondition takes the screen: `when = |s| ...`"));
    };
    let mut bindings = vec![quote!(let #screen = __kea_screen;)];
    let own_models = models.clone();
    for (position, pattern) in closure.inputs.iter().skip(1).enumerate() {
        let model = match pattern {
            Pat::Type(typed) => match ungrouped(&typed.ty) {
                Type::Reference(reference) if reference.mutability.is_none() => (*reference.elem).clone(),
                other => {
                    return Err(Error::new_spanned(
                        other,
                        "a precondition only reads a model: `notes: &Notes`",
                    ));
                }
            },
            _ => own_models.get(position).cloned().ok_or_else(|| {
                Error::new_spanned(
                    pattern,
                    "the function takes no model for this parameter; add one after `app`",
                )
            })?,
        };
        let value = format_ident!("__kea_{position}");
        bindings.push(quote! {
            let #value = __kea_models.get::<#model>();
            let #value = #value.borrow();
            let #pattern = &*#value;
        });
        if !models.iter().any(|known| is_same_type(known, &model)) {
            models.push(model);
        }
    }
    Ok(bindings)
}

/// Each clause's text and code.
fn split(condition: &Expr) -> Vec<(String, Tokens)> {
    match unwrapped(condition) {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            [split(&both.left), split(&both.right)].concat()
        }
        // In a closure of its own, `return` and `?` mean what the user wrote.
        clause => vec![(source_text(clause), quote_spanned!(clause.span()=> (|| -> bool { #clause })()))],
    }
}

fn unwrapped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => unwrapped(&inner.expr),
        Expr::Group(inner) => unwrapped(&inner.expr),
        Expr::Block(block) if block.label.is_none() => match block.block.stmts.as_slice() {
            [Stmt::Expr(only, None)] => unwrapped(only),
            _ => expression,
        },
        _ => expression,
    }
}

/// The expression as it was written, on one line. Printing its tokens would put spaces between them all.
fn source_text(expression: &Expr) -> String {
    let (mut text, mut previous_end) = (String::new(), None);
    for token in expression.to_token_stream() {
        let span = token.span().unwrap();
        let (start, end) = ((span.line(), span.column()), (span.end().line(), span.end().column()));
        let written =
            if matches!(token, proc_macro2::TokenTree::Group(_)) { span.source_text() } else { None };
        let written = written.unwrap_or_else(|| token.to_string());
        if previous_end.is_some_and(|previous| previous < start) && written != "." {
            text.push(' ');
        }
        text.extend(
            written
                .lines()
                .map(str::trim)
                .enumerate()
                .flat_map(|(n, line)| [if n > 0 { " " } else { "" }, line]),
        );
        previous_end = Some(end);
    }
    text
}
