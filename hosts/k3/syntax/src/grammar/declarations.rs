//! Declarations, and the members and rules of annotations.

use chumsky::prelude::*;

use super::data::constant;
use super::expressions::{Rules, variable};
use crate::error::Expected;
use crate::reader::{Reader, Rule, name_of};
use crate::string::string_value;
use crate::token::Kind;
use crate::tree::{
    self, ControlAnnotation, DataAnnotation, Declaration, DeclarationKind, Endpoint, Expr, Member, MemberKind, Name,
    Value,
};

pub(super) fn declaration<'t>(r: Reader<'t>, rules: &Rules<'t>, inner: Rule<'t, Declaration>) -> Rule<'t, Declaration> {
    let Rules { types, expr, .. } = rules;
    let declares = |word, kind: Rule<'t, DeclarationKind>| r.sees(word).ignore_then(r.name()).then(kind).boxed();
    let typed = r.needs(":").ignore_then(types.plain.clone()).then_ignore(r.needs("=")).boxed();
    let forall = r.sees("forall").ignore_then(type_variables(r, rules)).then_ignore(r.needs(".")).or_not();
    let global = group((r.needs(":").ignore_then(forall), types.qualified.clone(), body(r, rules)))
        .map(|(variables, declared, body)| DeclarationKind::Global(variables.unwrap_or_default(), declared, body));
    let trigger = typed.clone().then(expr.clone()).map(|(message, body)| DeclarationKind::Trigger(message, body));
    let source = typed.clone().then(source(r, rules)).map(|(message, end)| DeclarationKind::Source(message, end));
    let sink = typed.then(channel(r)).map(|(message, end)| DeclarationKind::Sink(message, end));
    let include = r.sees("include").ignore_then(r.kind(Kind::String, "a path in quotes")).map(|path| {
        (Name::new(&string_value(path.text).unwrap_or_default(), path.span.into()), DeclarationKind::Include)
    });
    let feed = r.sees_any(&["feed", "~~"]).ignore_then(group((r.name(), r.needs("|>").or(r.needs("<|")), r.name())));
    let feed = feed.map(|(left, arrow, right)| {
        let (source, fed) = if arrow.text == "|>" { (left, right) } else { (right, left) };
        (source, DeclarationKind::Feed(fed))
    });
    let named = choice([
        declares("declare", global.boxed()),
        declares("trigger", trigger.boxed()),
        declares("source", source.boxed()),
        declares("sink", sink.boxed()),
        declares("typedef", r.needs("=").ignore_then(types.plain.clone()).map(DeclarationKind::Typedef).boxed()),
        declares("annotation", data_annotation(r, rules)),
        declares("control", control_annotation(r, rules, inner)),
        include.boxed(),
        feed.boxed(),
    ]);
    let whole = r.spanned(rules.properties.clone().or_not().then(r.labelled(Some("a declaration"), named)));
    r.nested(whole.map(|((properties, (name, kind)), at)| Declaration {
        kind,
        name,
        properties: properties.unwrap_or_default(),
        at,
    }))
}

fn type_variables<'t>(r: Reader<'t>, rules: &Rules<'t>) -> Rule<'t, Vec<Name>> {
    r.list(0, r.name().then_ignore(r.sees("<=").then(rules.types.plain.clone()).or_not()))
}

/// What may follow the type of a global or of a member.
fn body<'t>(r: Reader<'t>, rules: &Rules<'t>) -> Rule<'t, Option<Expr>> {
    r.needs("=").ignore_then(rules.expr.clone()).or_not().then_ignore(effects(r).or_not()).boxed()
}

/// Effects are inferred, so a signature is read only to find its end.
fn effects(r: Reader<'_>) -> Rule<'_, ()> {
    const PARTS: &[&str] =
        &["self", "content", "fresh", "none", "io", "return", "fun", "\\", "->", ".", ":", "#", "!", "~", "~!", "*"];
    let signature = recursive(|signature| {
        let part =
            r.token(None, |token| matches!(token.kind, Kind::Name | Kind::Integer) || PARTS.contains(&token.text));
        let list = signature.separated_by(r.sees_any(&[",", ";"])).at_least(1).boxed();
        let part = choice((part.ignored(), r.between("(", list.clone(), ")"), r.between("[", list, "]")));
        r.labelled(Some("an effect"), r.nested(r.labelled(None, part).repeated().at_least(1)))
    });
    r.sees("with").ignore_then(r.needs("effects")).ignore_then(signature).boxed()
}

fn source<'t>(r: Reader<'t>, rules: &Rules<'t>) -> Rule<'t, Endpoint> {
    let polyfile = stored(r, r.sees_any(&["polyfile", "polyfileseq"]).map(name_of).boxed());
    choice([
        r.needs("value").ignore_then(rules.expr.clone()).map(Endpoint::Value).boxed(),
        stored(r, r.sees_any(&["fileseq", "filemux", "filemxsq"]).map(name_of).boxed()),
        polyfile.then_ignore(variable(r).or(constant(r)).then(r.name())).boxed(),
        channel(r),
    ])
    .boxed()
}

/// The endpoints that can be sinks as well as sources.
fn channel(r: Reader<'_>) -> Rule<'_, Endpoint> {
    let standard = choice(["stdin", "stdout", "stderr"].map(|word| r.needs(word))).then(format(r));
    let standard = standard.map(|(word, format)| Endpoint::Channel {
        word: name_of(word),
        operand: None,
        is_binary: false,
        format,
    });
    stored(r, r.needs("file").or(r.needs("network")).map(name_of).boxed()).or(standard).boxed()
}

/// An endpoint that has a path or an address.
fn stored<'t>(r: Reader<'t>, word: Rule<'t, Name>) -> Rule<'t, Endpoint> {
    group((word, variable(r).or(constant(r)), r.needs("text").or(r.needs("binary")), format(r)))
        .map(|(word, operand, mode, format)| Endpoint::Channel {
            word,
            operand: Some(operand),
            is_binary: mode.text == "binary",
            format,
        })
        .boxed()
}

fn format(r: Reader<'_>) -> Rule<'_, Name> {
    const FORMATS: &[&str] = &["k3", "k3b", "k3yb", "k3ybt", "csv", "psv", "k3x", "raw"];
    let expected = Expected::Phrase("a format such as `csv`");
    r.token(Some(expected), |word| FORMATS.contains(&word.text)).map(name_of).boxed()
}

/// `[name: kind, …]`, or nothing.
fn parameters(r: Reader<'_>) -> Rule<'_, Vec<Name>> {
    const KINDS: &[&str] =
        &["label", "binder", "type", "expr", "decl", "literal", "labeltype", "labelexpr", "labellit", "labeltylit"];
    let kind = recursive(|kind| {
        let record = r.between("{", r.list(1, r.named(":", kind.clone())), "}");
        let kind = choice((r.sees_any(KINDS).ignored(), r.between("[", kind, "]"), record.ignored()));
        r.labelled(Some("a kind such as `label`, `type` or `expr`"), r.nested(kind))
    });
    let names = r.list(0, r.named(":", kind).map(|(name, ())| name));
    r.between("[", names, "]").or_not().map(Option::unwrap_or_default).boxed()
}

/// `for name in value: items`.
fn repetition<'t, O: 't>(r: Reader<'t>, rules: &Rules<'t>, item: Rule<'t, O>) -> Rule<'t, ((Name, Value), Vec<O>)> {
    let head = r.sees("for").ignore_then(r.named("in", rules.value.clone())).then_ignore(r.needs(":"));
    head.then(item.repeated().at_least(1).collect()).boxed()
}

fn data_annotation<'t>(r: Reader<'t>, rules: &Rules<'t>) -> Rule<'t, DeclarationKind> {
    let typed = r.sees("lifted").or_not().then(r.named(":", rules.types.qualified.clone())).then(body(r, rules));
    let typed = typed.map(|((lifted, (name, declared)), body)| match lifted {
        Some(_) => (name, MemberKind::Lifted(declared, body)),
        None => (name, MemberKind::Attribute(declared, body)),
    });
    let included = r.sees("annotation").ignore_then(r.name()).then_ignore(effects(r).or_not());
    let named = included.map(|name| (name, MemberKind::Annotation)).or(typed).boxed();
    let member = group((rules.properties.clone().or_not(), r.needs("provides").or(r.needs("requires")), named))
        .map(|(properties, polarity, (name, kind))| Member {
            kind,
            name,
            is_required: polarity.text == "requires",
            properties: properties.unwrap_or_default(),
        })
        .boxed();
    let repeated = repetition(r, rules, member.clone()).map(|((name, value), members)| Member {
        kind: MemberKind::Repeated(value, members),
        name,
        is_required: false,
        properties: Vec::new(),
    });
    let given = r.sees("given").ignore_then(r.needs("type")).ignore_then(type_variables(r, rules)).or_not();
    group((parameters(r), given, r.between("{", member.or(repeated).repeated().at_least(1).collect(), "}")))
        .map(|(parameters, variables, members)| {
            DeclarationKind::Data(DataAnnotation { parameters, variables: variables.unwrap_or_default(), members })
        })
        .boxed()
}

fn control_annotation<'t>(r: Reader<'t>, rules: &Rules<'t>, inner: Rule<'t, Declaration>) -> Rule<'t, DeclarationKind> {
    let repeated = r.spanned(repetition(r, rules, inner.clone())).map(|(((name, value), all), at)| Declaration {
        kind: DeclarationKind::Repeated(value, all),
        name,
        properties: Vec::new(),
        at,
    });
    let block = r.between("{", inner.or(repeated).repeated().collect::<Vec<_>>(), "}");
    let added = |mark| r.sees(mark).ignore_then(block.clone()).or_not().map(Option::unwrap_or_default).boxed();
    let pattern = r.labelled(Some("a pattern"), r.as_pattern(rules.expr.clone()));
    let rule = group((pattern.then_ignore(r.needs("=>")), rules.expr.clone(), added("+>")))
        .map(|(pattern, rewrite, declarations)| tree::Rule { pattern, rewrite, declarations });
    parameters(r)
        .then(r.between("{", rule.repeated().at_least(1).collect().then(added("shared")), "}"))
        .map(|(parameters, (rules, shared))| DeclarationKind::Control(ControlAnnotation { parameters, rules, shared }))
        .boxed()
}
