//! Turns a signature into a Boolean expression that holds only if the signature fits.
//!
//! The expression may fail for a rare form that fits too, such as a vector whose length is a specialization constant.
//! The interpreter then decides.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::khronos::Quantifier;
use super::notation::{Number, Pattern, Signature, Storage};

/// What a pattern is held against, as expressions.
#[derive(Clone)]
struct Subject {
    def: TokenStream,
    ty: TokenStream,
    /// The id of `ty`, which may take one look-up less.
    id: TokenStream,
}

impl Subject {
    fn of_value(def: TokenStream) -> Self {
        Self { ty: quote!(#def.ty()), id: quote!(#def.type_id()), def }
    }

    fn with_type(&self, ty: TokenStream) -> Self {
        Self { def: self.def.clone(), id: quote!(#ty.id()), ty }
    }

    fn element(&self) -> Self {
        let ty = &self.ty;
        Self { id: quote!(#ty.element_id()), ..self.with_type(quote!(#ty.element())) }
    }
}

/// For each variable, the expression that it was first bound to.
#[derive(Clone, Default)]
struct Bindings(BTreeMap<u8, TokenStream>);

/// An expression over `inst` and `module`, unless the signature has a pattern that only the interpreter knows.
pub fn test(signature: &Signature) -> Option<TokenStream> {
    let mut bindings = Bindings([(0, quote!(inst.result_type().id()))].into());
    let mut tests: Vec<_> = signature.needs.iter().map(|condition| condition.test()).collect();
    if let Some(result) = &signature.result {
        let subject = Subject {
            def: quote!(inst.result_type().def()),
            ty: quote!(inst.ty()),
            id: quote!(inst.result_type().id()),
        };
        tests.push(bindings.test(result, &subject)?);
    }
    for slot in signature.demanding_slots() {
        let (place, stride) = (slot.place, slot.stride.max(1));
        tests.push(match slot.quantifier {
            Quantifier::One => {
                let subject = Subject::of_value(quote!(inst.arg(#place).def()));
                let (test, id) = (bindings.test(&slot.pattern, &subject)?, subject.id);
                let is_like_result =
                    signature.result.as_ref().is_some_and(|result| are_same_numbers(result, &slot.pattern));
                if is_like_result { quote!((#id == inst.result_type().id() || #test)) } else { test }
            }
            Quantifier::Optional => {
                let test = bindings.without_binding(&slot.pattern, &Subject::of_value(quote!(arg.def())))?;
                quote!(inst.arg(#place).present().is_none_or(|arg| #test))
            }
            Quantifier::Repeated => {
                let test = bindings.without_binding(&slot.pattern, &Subject::of_value(quote!(arg.def())))?;
                quote!(inst.args(#place).step_by(#stride).all(|arg| #test))
            }
        });
    }
    Some(quote!((true #(&& #tests)*)))
}

/// Whether the test of a pattern fails only if the pattern does not match, so that it can be negated.
fn is_exact(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Any | Pattern::DefinedBy(_) | Pattern::Scalar(_, Number::Any | Number::OneOf(_)) => true,
        Pattern::Shape(_, element, Number::Any) | Pattern::Named(_, element) => is_exact(element),
        Pattern::OneOf(parts) | Pattern::All(parts) => parts.iter().all(is_exact),
        _ => false,
    }
}

impl Bindings {
    fn unify(&mut self, register: u8, value: &TokenStream) -> TokenStream {
        match self.0.get(&register) {
            Some(bound) => quote!(#value == #bound),
            None => {
                self.0.insert(register, value.clone());
                quote!(true)
            }
        }
    }

    /// `value` is an `Option<u32>`.
    fn number(&mut self, number: &Number, value: TokenStream) -> TokenStream {
        match number {
            Number::Any => quote!(true),
            Number::OneOf(values) => quote!(matches!(#value, Some(#(#values)|*))),
            Number::AtMost(most) => quote!(matches!(#value, Some(..=#most))),
            Number::Variable(register) => self.unify(*register, &value),
        }
    }

    /// For a place that may be skipped, where no variable can be bound for later use.
    fn without_binding(&self, pattern: &Pattern, subject: &Subject) -> Option<TokenStream> {
        let mut trial = self.clone();
        trial.test(pattern, subject).filter(|_| trial.0.len() == self.0.len())
    }

    fn test(&mut self, pattern: &Pattern, subject: &Subject) -> Option<TokenStream> {
        let Subject { def, ty, id } = subject;
        let (width, count) = (quote!(Some(#ty.width())), quote!(#ty.count()));
        let tests = match pattern {
            Pattern::Any => vec![],
            Pattern::Same(register) => vec![self.unify(*register, id)],
            Pattern::Bind(register, inner) => vec![self.test(inner, subject)?, self.unify(*register, id)],
            Pattern::Scalar(kinds, bits) => vec![quote!(#ty.is(#kinds)), self.number(bits, width)],
            Pattern::Lanes(component, lanes) => match &**component {
                Pattern::Scalar(kinds, bits) => {
                    vec![quote!(#ty.has_lanes_of(#kinds)), self.number(bits, width), self.number(lanes, count)]
                }
                _ => vec![self.test(component, &subject.with_type(quote!(#ty.lane())))?, self.number(lanes, count)],
            },
            Pattern::Shape(ops, element, parts) => {
                let is_declared = quote!((false #(|| #ty.op().0 == #ops)*));
                vec![is_declared, self.test(element, &subject.element())?, self.number(parts, count)]
            }
            Pattern::Pointer(storage, pointee) => {
                let storage = match storage {
                    Storage::Any => quote!(true),
                    Storage::OneOf(classes) => {
                        quote!(#ty.storage().is_some_and(|class| crate::grammar::StorageClasses::contains(&#classes, class)))
                    }
                    Storage::Variable(register) => self.unify(*register, &quote!(#ty.storage())),
                };
                vec![quote!(#ty.pointee().is_some()), storage, self.test(pointee, &subject.element())?]
            }
            Pattern::OneOf(choices) => match choices.iter().map(|it| self.without_binding(it, subject)).collect() {
                Some::<Vec<_>>(tests) => vec![quote!((#(#tests)||*))],
                None => vec![self.test(&choices[0], subject)?],
            },
            Pattern::All(parts) => parts.iter().map(|part| self.test(part, subject)).collect::<Option<_>>()?,
            Pattern::Not(inner) => {
                let test = self.test(inner, subject).filter(|_| is_exact(inner))?;
                vec![quote!(!#test)]
            }
            Pattern::Named(_, inner) => vec![self.test(inner, subject)?],
            Pattern::Sort(sort) => {
                let sort = sort.emit();
                vec![quote!(#def.sort().fits(#sort))]
            }
            Pattern::Type(inner) => {
                vec![quote!(#def.as_type().is_known()), self.test(inner, &subject.with_type(quote!(#def.as_type())))?]
            }
            Pattern::Constant(inner) => vec![quote!(#def.is_constant()), self.test(inner, subject)?],
            Pattern::Fixed(inner) => {
                vec![quote!(#def.is_constant() && !#def.is_spec_constant()), self.test(inner, subject)?]
            }
            Pattern::DefinedBy(serials) => {
                vec![quote!(({ let serial = #def.serial(); false #(|| serial == #serials)* }))]
            }
            Pattern::Struct(_) | Pattern::Other(_) => return None,
        };
        Some(quote!((true #(&& #tests)*)))
    }
}

/// Whether both are one pattern of scalars or vectors, so that a type which has passed one passes the other.
fn are_same_numbers(one: &Pattern, other: &Pattern) -> bool {
    match (one, other) {
        (Pattern::Lanes(one, count), Pattern::Lanes(other, its)) => count == its && are_same_numbers(one, other),
        (Pattern::Scalar(kinds, width), Pattern::Scalar(others, its)) => {
            width == its && kinds.to_string() == others.to_string()
        }
        _ => false,
    }
}
