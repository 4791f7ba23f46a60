//! What works on values of any type: comparing, hashing and showing.

use sysm_k3_syntax::tree::BinaryOp;

use super::builder::{Attempt, Builder};
use crate::code::*;
use crate::types::{Part, Type};

/// Hashes stay below it, so that combining two can't overflow.
const HASHES: i64 = 2_147_483_647;

impl Builder<'_> {
    fn join(&self, operator: &'static str, terms: impl IntoIterator<Item = Term>) -> Option<Term> {
        terms.into_iter().reduce(|left, right| self.operator(operator, [left, right]))
    }

    pub fn compare(&mut self, operator: BinaryOp, [left, right]: [Term; 2], ty: &Type) -> Attempt<Term> {
        use BinaryOp::*;
        let spelling = match operator {
            Less => "<",
            LessEqual => "<=",
            Greater => ">",
            GreaterEqual => ">=",
            Equal => "==",
            _ => "!=",
        };
        if matches!(ty, Type::Int | Type::Real | Type::String | Type::Address)
            || self.is_plain(ty) && matches!(operator, Equal | NotEqual)
        {
            return Ok(self.operator(spelling, [left, right]));
        }
        let (left, right) = (Place::from(self.store(left, ty)), Place::from(self.store(right, ty)));
        let holds = match operator {
            Equal | NotEqual => self.equal(&left, &right, ty),
            Less | GreaterEqual => self.less(&left, &right, ty),
            _ => self.less(&right, &left, ty),
        }?;
        Ok(if let Equal | Less | Greater = operator { holds } else { self.operator("!", [holds]) })
    }

    /// Collections are equal if their elements are.
    fn equal(&mut self, left: &Place, right: &Place, ty: &Type) -> Attempt<Term> {
        Ok(match ty {
            _ if self.is_plain(ty) => self.operator("==", [left.clone().into(), right.clone().into()]),
            Type::Collection(content, _) if self.is_plain(content) => {
                let ((left, listed), (right, _)) = (self.listed(left.clone(), ty)?, self.listed(right.clone(), ty)?);
                self.operator("==", [self.items(&left, &listed).into(), self.items(&right, &listed).into()])
            }
            Type::Tuple(parts) | Type::Record(parts) => {
                let equal = |part: &Part| self.equal(&left.field(&part.name), &right.field(&part.name), &part.ty);
                let parts: Vec<_> = parts.iter().map(equal).collect::<Attempt<_>>()?;
                self.join("&&", parts).unwrap_or(Term::literal(true))
            }
            _ => return self.unsupported(format!("comparing values of the type `{ty}`")),
        })
    }

    fn less(&mut self, left: &Place, right: &Place, ty: &Type) -> Attempt<Term> {
        let inner = |this: &mut Self, name: &str, ty| this.less(&left.field(name), &right.field(name), ty);
        Ok(match ty {
            Type::Int | Type::Real | Type::String | Type::Address => {
                self.operator("<", [left.clone().into(), right.clone().into()])
            }
            Type::Bool => self.operator("&&", [self.operator("!", [left.clone().into()]), right.clone().into()]),
            Type::Option(content) => {
                let is_none = self.operator("!", [left.field("some").into()]);
                let holds_less = inner(self, "value", &content.ty)?;
                self.operator("&&", [right.field("some").into(), self.operator("||", [is_none, holds_less])])
            }
            Type::Tuple(_) | Type::Record(_) | Type::Unknown => {
                let mut rest = None;
                for part in ty.ordered_parts().into_iter().rev() {
                    let is_tied = self.equal(&left.field(&part.name), &right.field(&part.name), &part.ty)?;
                    let later = rest.map(|rest| self.operator("&&", [is_tied, rest]));
                    let is_less = inner(self, &part.name, &part.ty)?;
                    rest = self.join("||", [is_less].into_iter().chain(later));
                }
                rest.unwrap_or(Term::literal(false))
            }
            _ => return self.unsupported(format!("ordering values of the type `{ty}`")),
        })
    }

    /// The same in every run, and never negative.
    pub fn hash(&mut self, term: Term, ty: &Type) -> Attempt<Term> {
        let reduced = |this: &Self, hash| this.operator("%", [hash, Term::literal(HASHES)]);
        let (place, hash) = (self.as_place(term, ty), self.temporary(&Type::Int));
        let mix = |this: &mut Self, term, ty: &Type, factor: i64| {
            let (part, before) = (this.hash(term, ty)?, this.operator("*", [hash.into(), Term::literal(factor)]));
            this.assign(hash, reduced(this, this.operator("+", [before, reduced(this, part)])));
            Ok(())
        };
        if !ty.inner().is_empty() || ty.is_unit() {
            self.assign(hash, Term::literal(0));
        }
        match ty {
            Type::Int | Type::Address | Type::Trigger(_) | Type::Indirection(_) => {
                return Ok(self.builtin("hash_integer", [place.into()]));
            }
            Type::String => return Ok(self.builtin("hash_text", [place.into()])),
            Type::Real | Type::Bool => return Ok(self.builtin("hash_text", [self.builtin("text", [place.into()])])),
            Type::Option(content) => {
                self.when(place.field("some").into(), |this| mix(this, place.field("value").into(), &content.ty, 1))?;
            }
            // Equal sets may differ in their order.
            Type::Collection(content, _) => self.each(&place, ty, |this, element| {
                this.term(element, content).and_then(|element| mix(this, element, content, 1))
            })?,
            Type::Function(..) => return self.unsupported("hashing a function"),
            _ => ty
                .ordered_parts()
                .iter()
                .try_for_each(|part| mix(self, place.field(&part.name).into(), &part.ty, 1_000_003))?,
        }
        Ok(hash.into())
    }

    /// As K3 writes a value, or as JSON.
    pub fn show(&mut self, term: Term, ty: &Type, is_json: bool) -> Attempt<Term> {
        let (place, shown) = (self.as_place(term, ty), self.store(Term::string(""), &Type::String));
        self.show_into(shown, &place, ty, is_json)?;
        Ok(shown.into())
    }

    fn show_into(&mut self, shown: Var, place: &Place, ty: &Type, is_json: bool) -> Attempt<()> {
        let add = |this: &mut Self, piece: Term| this.assign(shown, this.operator("+", [shown.into(), piece]));
        let put = |this: &mut Self, k3: &str, json: &str| add(this, Term::string(if is_json { json } else { k3 }));
        match ty {
            Type::Bool | Type::Int | Type::Real => add(self, self.builtin("text", [place.clone().into()])),
            Type::String => add(self, self.builtin("quote", [place.clone().into()])),
            Type::Address => {
                let text = self.builtin("address_text", [place.clone().into()]);
                add(self, if is_json { self.builtin("quote", [text]) } else { text });
            }
            Type::Option(content) => {
                let some = |this: &mut Self| {
                    put(this, "Some ", "");
                    this.show_into(shown, &place.field("value"), &content.ty, is_json)
                };
                self.branch(place.field("some").into(), some, |this| Ok(put(this, "None", "null")))?;
            }
            Type::Indirection(content) => {
                put(self, "ind ", "");
                let cell = self.cell(place.clone().into(), &content.ty)?;
                self.show_into(shown, &cell, &content.ty, is_json)?;
            }
            Type::Collection(content, _) => {
                put(self, "[", "[");
                let separator = self.store(Term::string(""), &Type::String);
                let (place, ty) = self.listed(place.clone(), ty)?;
                self.each(&place, &ty, |this, element| {
                    add(this, separator.into());
                    this.assign(separator, Term::string(if is_json { "," } else { ", " }));
                    let element = this.term(element, content)?;
                    let element = this.as_place(element, content);
                    this.show_into(shown, &element, content, is_json)
                })?;
                put(self, "]", "]");
            }
            Type::Function(..) | Type::Trigger(_) => return self.unsupported(format!("showing a `{ty}`")),
            _ => {
                let is_record = matches!(ty, Type::Record(_));
                if is_record {
                    put(self, "{", "{")
                } else {
                    put(self, "(", "[")
                }
                for (index, part) in ty.ordered_parts().into_iter().enumerate() {
                    if index > 0 {
                        put(self, ", ", ",");
                    }
                    if is_record {
                        put(self, &format!("{}: ", part.name), &format!("\"{}\":", part.name));
                    }
                    self.show_into(shown, &place.field(&part.name), &part.ty, is_json)?;
                }
                if is_record { put(self, "}", "}") } else { put(self, ")", "]") }
            }
        }
        Ok(())
    }
}
