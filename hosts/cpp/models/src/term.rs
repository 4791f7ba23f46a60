//! The notation for what a call touches, such as `this`, `&1` and `*last`.

use serde::Deserialize;

#[derive(Debug, thiserror::Error)]
pub enum TermError {
    #[error("`{0}` is no term; write one such as `this`, `&1`, `*last` or `~args`")]
    NoTerm(String),
    #[error("`{0}` has no `<-`; write `this <- 1`")]
    NoArrow(String),
    #[error("the target of `{0}` can't have `&` or `~`")]
    Target(String),
}

/// An operand of a call, or another object that the call can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// `this`: the object of a method or a constructor.
    This,
    /// `1`, `2` and so on: one argument. The index is from 0.
    Argument(usize),
    /// `args`: every argument but `this`.
    Arguments,
    /// `last`: the last argument that the call spells.
    Last,
    /// `result`.
    Result,
    /// `new`: an object that the call allocates.
    New,
    /// `calls`: what the function objects that it calls return.
    Calls,
    /// `world`: every object that other code can reach.
    World,
}

/// How far a term goes from its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// `&x`: the address of `x` or of a part of it. It can only be a source.
    Address,
    /// `x`: the object, and as a source the pointers that it holds.
    Object,
    /// `*x`: what `x` points to.
    Pointee,
    /// `**x`: all that `x` leads to.
    Beyond,
}

/// An operand, or something that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Term {
    pub operand: Operand,
    pub reach: Reach,
    /// `~x`: the value may be converted on its way, so that a view of it can arrive.
    pub is_converted: bool,
}

impl TryFrom<String> for Term {
    type Error = TermError;

    fn try_from(text: String) -> Result<Self, TermError> {
        let text = text.trim();
        let rest = text.strip_prefix('~').unwrap_or(text);
        let name = rest.trim_start_matches(['&', '*']);
        let mistake = || TermError::NoTerm(text.into());
        let reach = match &rest[..rest.len() - name.len()] {
            "&" => Reach::Address,
            "" => Reach::Object,
            "*" => Reach::Pointee,
            "**" => Reach::Beyond,
            _ => return Err(mistake()),
        };
        let operand = match name {
            "this" => Operand::This,
            "args" => Operand::Arguments,
            "last" => Operand::Last,
            "result" => Operand::Result,
            "new" => Operand::New,
            "calls" => Operand::Calls,
            "world" => Operand::World,
            _ => Operand::Argument(name.parse::<usize>().ok().and_then(|n| n.checked_sub(1)).ok_or_else(mistake)?),
        };
        Ok(Term { operand, reach, is_converted: rest.len() < text.len() })
    }
}

/// `target <- source, source`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Flow {
    pub target: Term,
    pub sources: Vec<Term>,
}

impl TryFrom<String> for Flow {
    type Error = TermError;

    fn try_from(text: String) -> Result<Self, TermError> {
        let (target, sources) = text.split_once("<-").ok_or_else(|| TermError::NoArrow(text.clone()))?;
        let target = Term::try_from(target.to_owned())?;
        if target.reach == Reach::Address || target.is_converted {
            return Err(TermError::Target(text));
        }
        let sources = sources.split(',').map(|source| Term::try_from(source.to_owned())).collect::<Result<_, _>>()?;
        Ok(Flow { target, sources })
    }
}
