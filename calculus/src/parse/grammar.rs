//! The grammar. Rules are boxed, which keeps compile times short.

use chumsky::prelude::*;
use sysm_base::Span;

use super::chunk::Chunk;
use super::error::{Phrase, SyntaxError};
use super::recovery::{self, Extra, Rule, boxed_slice};
use crate::syntax::*;
use crate::token::{Kind, string_value};

trait Grammar<'t, O>: Parser<'t, &'t [Kind], O, Extra> + Clone + 't {}
impl<'t, O, P: Parser<'t, &'t [Kind], O, Extra> + Clone + 't> Grammar<'t, O> for P {}

pub(super) fn parse(chunk: Chunk<'_>) -> (Vec<Stmt>, Vec<SyntaxError>) {
    let block = recursive(|block| {
        let block = block.boxed();
        recovery::block(chunk, statement(chunk, block.clone(), false), block)
    })
    .boxed();
    let file = recovery::top_level(chunk, statement(chunk, block.clone(), true), block);
    let (statements, mut errors) = file.parse(chunk.kinds).into_output_errors();
    errors.sort_by_key(|error| error.at);
    (statements.unwrap_or_default(), errors)
}

fn spanned<'t, O: 't>(chunk: Chunk<'t>, rule: impl Grammar<'t, O>) -> impl Grammar<'t, (O, Span)> {
    rule.map_with(move |output, extra| (output, chunk.span(extra.span().into_range())))
}

fn token<'t>(chunk: Chunk<'t>, accepts: impl Fn(Kind) -> bool + Clone + 't) -> impl Grammar<'t, Span> {
    chumsky::primitive::select(move |kind, extra: &mut chumsky::input::MapExtra<'t, '_, &'t [Kind], Extra>| {
        accepts(kind).then(|| chunk.spans[extra.span().start])
    })
}

fn ident<'t>(chunk: Chunk<'t>) -> impl Grammar<'t, Span> {
    token(chunk, |kind| kind == Kind::Ident).labelled(Phrase::Name)
}

/// An identifier that the next token doesn't continue. This only spares the general rule its commonest case.
fn lone_ident<'t>(chunk: Chunk<'t>, continues: impl Fn(Kind) -> bool + Clone + 't) -> impl Grammar<'t, Name> {
    chumsky::primitive::select(move |kind, extra: &mut chumsky::input::MapExtra<'t, '_, &'t [Kind], Extra>| {
        let at = extra.span().start;
        (kind == Kind::Ident && !chunk.kinds.get(at + 1).copied().is_some_and(&continues))
            .then(|| Name::bare(chunk.spans[at]))
    })
}

fn name<'t>(chunk: Chunk<'t>) -> impl Grammar<'t, Name> {
    let fields = just(Kind::Dot).ignore_then(ident(chunk)).repeated().collect::<Vec<_>>();
    let path = ident(chunk).then(fields).map(|(root, fields)| Name { root, fields: boxed_slice(fields) });
    lone_ident(chunk, |next| next == Kind::Dot).or(path)
}

fn list<'t, O: 't>(open: Kind, item: impl Grammar<'t, O>, close: Kind) -> impl Grammar<'t, Box<[O]>> {
    let items = item.separated_by(just(Kind::Comma)).allow_trailing().collect::<Vec<_>>();
    items.delimited_by(just(open), just(close)).map(boxed_slice)
}

/// One or more.
fn selectors<'t>(chunk: Chunk<'t>, expr: Rule<'t, Expr>) -> Rule<'t, Box<[Selector]>> {
    let index = spanned(chunk, expr.delimited_by(just(Kind::OpenBracket), just(Kind::CloseBracket)));
    let field = just(Kind::Dot).ignore_then(ident(chunk)).map(Selector::Field);
    let selector = index.map(|(index, span)| Selector::Index(index, span)).or(field);
    selector.repeated().at_least(1).collect::<Vec<_>>().map(boxed_slice).boxed()
}

fn selected(owner: Expr, selectors: Option<Box<[Selector]>>) -> Expr {
    let Some(selectors) = selectors else { return owner };
    let span = selectors.last().map_or(owner.span, |last| owner.span.to(last.span()));
    Expr { kind: ExprKind::Select(Box::new(owner), selectors), span }
}

fn parameters<'t>(chunk: Chunk<'t>) -> Rule<'t, Box<[Parameter]>> {
    let ask = select! { Kind::Ref => Ask::Ref, Kind::Fwd => Ask::Fwd };
    let parameter = ask.or_not().then(ident(chunk)).map(|(ask, name)| Parameter { ask: ask.unwrap_or(Ask::Own), name });
    list(Kind::OpenParen, parameter, Kind::CloseParen).boxed()
}

fn keyword<'t>(chunk: Chunk<'t>) -> impl Grammar<'t, Keyword> {
    let bid = select! { Kind::Copy => Bid::Copy, Kind::Move => Bid::Move, Kind::Ref => Bid::Ref };
    spanned(chunk, bid).map(|(bid, span)| Keyword { bid, span })
}

fn closure<'t>(chunk: Chunk<'t>, expr: Rule<'t, Expr>, block: Rule<'t, Block>) -> Rule<'t, ExprKind> {
    let short = |keyword: Option<Keyword>, name: Span| {
        let span = keyword.map_or(name, |keyword| keyword.span.to(name));
        Expr { kind: ExprKind::Name(keyword, Name::bare(name)), span }
    };
    let capture = choice((
        ident(chunk)
            .then(just(Kind::Assign).ignore_then(expr).or_not())
            .map(move |(name, value)| Field { name, value: value.unwrap_or_else(|| short(None, name)) }),
        keyword(chunk).then(ident(chunk)).map(move |(keyword, name)| Field { name, value: short(Some(keyword), name) }),
    ));
    let captures = list(Kind::OpenBracket, capture, Kind::CloseBracket).or_not().map(Option::unwrap_or_default);
    let parts = just(Kind::Fn).ignore_then(group((ident(chunk).or_not(), captures, parameters(chunk), block)));
    spanned(chunk, parts)
        .map(|((name, captures, parameters, body), span)| {
            ExprKind::Closure(Box::new(Function { name, is_closure: true, captures, parameters, body, span }))
        })
        .boxed()
}

fn atom<'t>(chunk: Chunk<'t>, expr: Rule<'t, Expr>, block: Rule<'t, Block>) -> Rule<'t, Expr> {
    let arguments = list(Kind::OpenParen, expr.clone(), Kind::CloseParen);
    let name_or_call = name(chunk).then(arguments.or_not()).map(|(name, arguments)| match arguments {
        Some(arguments) => ExprKind::Call(Box::new(Call { callee: name, arguments })),
        None => ExprKind::Name(None, name),
    });
    // The lexer has checked each literal.
    let real = token(chunk, |kind| kind == Kind::Real)
        .map(move |span| ExprKind::Real(chunk.source.slice(span).parse().unwrap_or_default()));
    let integer = token(chunk, |kind| kind == Kind::Integer)
        .map(move |span| ExprKind::Integer(chunk.source.slice(span).parse().unwrap_or_default()));
    let string = token(chunk, |kind| kind == Kind::String)
        .map(move |span| ExprKind::String(string_value(chunk.source.slice(span)).unwrap_or_default().into()));
    let boolean = select! { Kind::True => ExprKind::Boolean(true), Kind::False => ExprKind::Boolean(false) };
    let bid = keyword(chunk)
        .then(name(chunk).or(name(chunk).delimited_by(just(Kind::OpenParen), just(Kind::CloseParen))))
        .map(|(keyword, name)| ExprKind::Name(Some(keyword), name));
    let paren = expr.clone().delimited_by(just(Kind::OpenParen), just(Kind::CloseParen));
    let field = token(chunk, |kind| kind == Kind::Ident || kind.is_reserved())
        .labelled(Phrase::Name)
        .then_ignore(just(Kind::Assign))
        .then(expr.clone())
        .map(|(name, value)| Field { name, value });
    let rarer = choice((
        list(Kind::OpenBracket, expr.clone(), Kind::CloseBracket).map(ExprKind::List),
        list(Kind::OpenBrace, field, Kind::CloseBrace).map(ExprKind::Record),
        bid,
        paren.map(|inner| ExprKind::Paren(Box::new(inner))),
        string,
        real,
        boolean,
        closure(chunk, expr.clone(), block),
    ));
    let opens_selector = token(chunk, |kind| matches!(kind, Kind::OpenBracket | Kind::Dot)).rewind();
    spanned(chunk, choice((name_or_call, integer, rarer.boxed())))
        .then(opens_selector.ignore_then(selectors(chunk, expr)).or_not())
        .map(|((kind, span), selectors)| selected(Expr { kind, span }, selectors))
        .boxed()
}

fn expression<'t>(chunk: Chunk<'t>, block: Rule<'t, Block>) -> Rule<'t, Expr> {
    recursive(|expr| {
        let prefix = select! { Kind::Bang => UnaryOp::Not, Kind::Minus => UnaryOp::Negate };
        let atom = atom(chunk, expr.boxed(), block).labelled(Phrase::Expression);
        let unary = spanned(chunk, prefix.repeated().at_least(1).collect::<Vec<_>>().then(atom.clone())).map(
            |((operators, operand), span)| Expr { kind: ExprKind::Unary(operators.into(), Box::new(operand)), span },
        );
        let operand = atom.or(unary);
        let operator = chumsky::primitive::select(|kind, _| infix(kind));
        // Looking first is quicker than collecting no links.
        let links = operator.rewind().ignore_then(operator.then(operand.clone()).repeated().collect::<Vec<_>>());
        lone_ident(chunk, |next| {
            matches!(next, Kind::Dot | Kind::OpenParen | Kind::OpenBracket) || infix(next).is_some()
        })
        .map(|name| Expr { span: name.root, kind: ExprKind::Name(None, name) })
        .or(operand.then(links.or_not()).map(|(first, links)| match links {
            Some(links) => chain(first, &mut links.into_iter().peekable(), 0),
            None => first,
        }))
    })
    .boxed()
}

fn infix(kind: Kind) -> Option<BinaryOp> {
    Some(match kind {
        Kind::Or => BinaryOp::Or,
        Kind::And => BinaryOp::And,
        Kind::Equal => BinaryOp::Equal,
        Kind::NotEqual => BinaryOp::NotEqual,
        Kind::Less => BinaryOp::Less,
        Kind::LessEqual => BinaryOp::LessEqual,
        Kind::Greater => BinaryOp::Greater,
        Kind::GreaterEqual => BinaryOp::GreaterEqual,
        Kind::Plus => BinaryOp::Add,
        Kind::Minus => BinaryOp::Subtract,
        Kind::Star => BinaryOp::Multiply,
        Kind::Slash => BinaryOp::Divide,
        Kind::Percent => BinaryOp::Remainder,
        _ => return None,
    })
}

type Operands = std::iter::Peekable<std::vec::IntoIter<(BinaryOp, Expr)>>;

/// Groups `first` with the operands that follow it by operators of precedence `loosest` or tighter.
fn chain(mut first: Expr, rest: &mut Operands, loosest: u8) -> Expr {
    while let Some(level) = rest.peek().map(|(operator, _)| operator.precedence()).filter(|&level| level >= loosest) {
        let mut links = Vec::with_capacity(1);
        let mut span = first.span;
        while let Some((operator, operand)) = rest.next_if(|(operator, _)| operator.precedence() == level) {
            let operand = chain(operand, rest, level + 1);
            span = span.to(operand.span);
            links.push((operator, operand));
        }
        first = Expr { kind: ExprKind::Chain(Box::new(first), links), span };
    }
    first
}

fn statement<'t>(chunk: Chunk<'t>, block: Rule<'t, Block>, top_level: bool) -> Rule<'t, Stmt> {
    #[derive(Clone)]
    enum Tail {
        Value(Expr),
        Null,
        Observe(Option<Box<[Selector]>>),
        Arguments(Box<[Expr]>),
        Update(Box<[Selector]>, Option<BinaryOp>, Expr),
    }
    let expr = expression(chunk, block.clone());
    let updater = chumsky::primitive::select(|kind: Kind, _| kind.updater()).map(Some);
    let after_selectors = just(Kind::Assign).to(None).or(updater).then(expr.clone()).map(Some);
    let tail = choice((
        just(Kind::Assign).ignore_then(expr.clone().map(Tail::Value).or(just(Kind::Null).to(Tail::Null))),
        just(Kind::Question).to(Tail::Observe(None)),
        list(Kind::OpenParen, expr.clone(), Kind::CloseParen).map(Tail::Arguments),
        updater.then(expr.clone()).map(|(operator, value)| Tail::Update(Box::default(), operator, value)),
        selectors(chunk, expr.clone()).then(after_selectors.or(just(Kind::Question).to(None))).map(
            |(selectors, change)| match change {
                Some((operator, value)) => Tail::Update(selectors, operator, value),
                None => Tail::Observe(Some(selectors)),
            },
        ),
    ));
    let simple = name(chunk).then(tail).map(|(name, tail)| match tail {
        Tail::Value(value) => StmtKind::Assign(name, value),
        Tail::Null => StmtKind::Null(name),
        Tail::Observe(selectors) => {
            StmtKind::Observe(selected(Expr { span: name.span(), kind: ExprKind::Name(None, name) }, selectors))
        }
        Tail::Update(selectors, operator, value) => {
            StmtKind::Update(Box::new(Update { name, selectors, operator, value }))
        }
        Tail::Arguments(arguments) => StmtKind::Call(Box::new(Call { callee: name, arguments })),
    });

    let arm = expr.clone().then(block.clone()).map(|(head, block)| Arm { head, block }).boxed();
    let arms = just(Kind::If).ignore_then(arm.clone()).separated_by(just(Kind::Else)).at_least(1).collect::<Vec<_>>();
    let otherwise = just(Kind::Else).ignore_then(block.clone()).or_not();
    let nothing = token(chunk, |kind| matches!(kind, Kind::CloseBrace | Kind::Semicolon)).rewind();
    let control = choice((
        arms.then(otherwise).map(|(mut arms, otherwise)| {
            arms.shrink_to_fit();
            StmtKind::If(arms, otherwise)
        }),
        just(Kind::Return).ignore_then(expr.map(Some).or(nothing.to(None))).map(StmtKind::Return),
        just(Kind::While).ignore_then(arm.clone()).map(|arm| StmtKind::While(Box::new(arm))),
        just(Kind::For)
            .ignore_then(ident(chunk))
            .then_ignore(just(Kind::In))
            .then(arm)
            .map(|(variable, arm)| StmtKind::For(variable, Box::new(arm))),
        select! { Kind::Break => StmtKind::Break, Kind::Continue => StmtKind::Continue },
    ))
    .boxed();
    let others = if top_level { control.or(declaration(chunk, block)).boxed() } else { control };
    spanned(chunk, simple.or(others)).map(|(kind, span)| Stmt { kind, span }).labelled(Phrase::Statement).boxed()
}

fn declaration<'t>(chunk: Chunk<'t>, block: Rule<'t, Block>) -> Rule<'t, StmtKind> {
    let function = just(Kind::Fn).ignore_then(group((ident(chunk), parameters(chunk), block)));
    choice((
        spanned(chunk, function).map(|((name, parameters, body), span)| {
            let captures = Box::default();
            StmtKind::Function(Box::new(Function {
                name: Some(name),
                is_closure: false,
                captures,
                parameters,
                body,
                span,
            }))
        }),
        just(Kind::Supply)
            .ignore_then(ident(chunk).separated_by(just(Kind::Comma)).at_least(1).collect())
            .map(StmtKind::Supply),
        just(Kind::Demand)
            .ignore_then(name(chunk).separated_by(just(Kind::Comma)).at_least(1).collect())
            .map(StmtKind::Demand),
    ))
    .boxed()
}
