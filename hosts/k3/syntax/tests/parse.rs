use sysm_base::{Code, Span};
use sysm_k3_syntax::tree::*;
use sysm_k3_syntax::{MAX_NESTING, Piece, parse, pieces};

fn declarations(text: &str) -> Vec<Declaration> {
    let parsed = parse(text, 0);
    assert_eq!(parsed.errors, [], "{text}");
    parsed.declarations
}

fn expr(text: &str) -> Expr {
    match declarations(&format!("declare x : t = {text}")).remove(0).kind {
        DeclarationKind::Global(_, _, Some(body)) => body,
        other => panic!("{other:?}"),
    }
}

fn messages(text: &str) -> Vec<String> {
    parse(text, 0).errors.into_iter().map(|error| error.message).collect()
}

fn name(text: &str) -> Name {
    Name::new(text, At::default())
}

#[test]
fn forms_reach_as_far_as_in_k3() {
    for (bare, bracketed) in [
        (r"\a -> b; c", r"(\a -> b); c"),
        (r"fun a -> b", r"\a -> b"),
        (r"\a -> let b = c; d in e; f", r"\a -> (let b = (c; d) in (e; f))"),
        ("if a then b; c else d; e", "if a then (b; c) else (d; e)"),
        ("a.b = c + d; e", "(a.b = (c + d)); e"),
        ("(t, me) <- a b; c", "((t, me) <- (a b)); c"),
        ("Some a; b", "Some (a; b)"),
        ("bind a as (b, c) in d; e", "bind a as (b, c) in (d; e)"),
        ("case a of { Some b -> c; d } { None -> e }; f", "(case a of { Some b -> (c; d) } { None -> e }); f"),
        (r"f a.b \c -> d e", r"(f (a.b)) (\c -> (d e))"),
        ("-f a * b + c ++ d < e == g", "(((((-(f a)) * b) + c) ++ d) < e) == g"),
        ("a - b - c / d % e", "(a - b) - ((c / d) % e)"),
        ("f -1", "f - 1"),
        ("not a <> b and c or d and e", "((not (a != b)) and c) or (d and e)"),
        ("f a @:P", "f (a @:P)"),
        ("f a.b @:P", "(f a.b) @:P"),
        ("a + b @:P @:Q", "(a + (b @:P)) @:Q"),
        ("f a @:P 1", "f (a @:P)"),
        ("f a @:P /* no literal */ 1", "f (a @:P) 1"),
        ("f a @A.b @{B, C}", "f ((((a @A).b) @B) @C)"),
        ("a @A @:P", "(a @:P) @A"),
        ("f @A // no arguments\n (b)", "(f @A) b"),
        ("empty t @A @B", "(empty t @A) @B"),
    ] {
        assert_eq!(expr(bare), expr(bracketed), "{bare}");
    }
}

#[test]
fn constants_have_their_values() {
    for (text, value) in [
        ("0x1F", ExprKind::Int(31)),
        ("2.5e1", ExprKind::Real(25.0)),
        ("127.0.0.1:40000", ExprKind::Address("127.0.0.1".into(), 40000)),
        ("node7: 80", ExprKind::Address("node7".into(), 80)),
        ("{a:1}", ExprKind::Record(vec![(name("a"), expr("1"))])),
        (r#""é\t\65\&1\x42\o103\^A\SOH\SO\  \\"\\""#, ExprKind::String("é\tA1BC\x01\x01\x0e\"\\".into())),
    ] {
        assert_eq!(expr(text).kind, value, "{text}");
    }
    assert!(expr("None mut").is_mutable && !expr("None immut").is_mutable);
    assert_eq!(expr("{| a: int | 1, 2 |} @Seq").parts(), [&expr("{a: 1}"), &expr("{a: 2}")]);
    assert!(matches!(expr("(t, me) <- 1 delay override edge 5ms").kind, ExprKind::Send(_, _, true)));
}

#[test]
fn short_forms_of_declarations_equal_their_long_forms() {
    for (short, long) in [
        ("typedef t = option a -> b -> c", "typedef t = option (a -> (b -> c))"),
        ("typedef t = collection r @M(key)", "typedef t = collection r @{M(key := key)}"),
        ("declare f : forall a <= int, b . a", "declare f : forall a, b . immut a"),
        (r"declare f : t with effects \a -> [R[a]; (W[a.b])*] return !a typedef u = t", "declare f : t typedef u = t"),
        ("~~ t <| s", "feed s |> t"),
        ("\u{feff}// a\r\ndeclare x : t = $[|a\r\nb|]\r\n", "declare x : t = $[|a\nb|] /* z */"),
        ("", "// nothing"),
    ] {
        assert_eq!(declarations(short), declarations(long), "{short}");
    }
    assert_eq!(declarations("declare x : t = 1\n@:P declare y : t")[1].properties, [name("P")]);
}

#[test]
fn values_have_their_fields() {
    let value = |text: &str| match expr(&format!("a @A(p = {text})")).kind {
        ExprKind::Annotated(_, mut annotation) => annotation.arguments.remove(0).1,
        other => panic!("{other:?}"),
    };
    let record =
        |field: &str, inner| Value::Record(vec![(LABEL.into(), Value::Label(name("k"))), (field.into(), value(inner))]);
    assert_eq!(value("[& k: int]"), record(TYPE, "[: int]"));
    assert_eq!(value("[:> k => int]"), Value::List(vec![record(TYPE, "[: int]")]));
    assert_eq!(value("[$> k => f 1]"), Value::List(vec![record(EXPR, "[$ f 1]")]));
    assert_eq!(value("[own $#> k => -1]"), Value::List(vec![record("own", "[$# -1]")]));
    assert_eq!(value("[~ -1..1]"), value("[* [$# -1], [$# 0], [$# 1]]"));
}

#[test]
fn annotations_have_members_and_rules() {
    let all = declarations(
        "annotation A[n: [{k: label}]] given type a { requires b : int  for f in n: provides lifted $#[f] : a = 1 }
         control C { ?e : int => $.[e]  (?f) ?x => 2 +> { declare $[x]_n : int } shared { for i in n: declare z : t } }",
    );
    let [DeclarationKind::Data(data), DeclarationKind::Control(control)] = [&all[0].kind, &all[1].kind] else {
        panic!("{all:?}")
    };
    assert_eq!((&data.parameters[..], &data.variables[..]), (&[name("n")][..], &[name("a")][..]));
    assert!(data.members[0].is_required && matches!(data.members[0].kind, MemberKind::Attribute(..)));
    assert!(matches!(&data.members[1].kind, MemberKind::Repeated(_, inner) if inner[0].name == name("$#[f]")));
    assert!(matches!(control.rules[0].pattern.kind, ExprKind::Typed(..)));
    assert_eq!(control.rules[0].rewrite, expr("$.[e]"));
    assert_eq!(control.rules[1].declarations[0].name, name("$[x]_n"));
    assert!(matches!(control.shared[0].kind, DeclarationKind::Repeated(..)));
}

#[test]
fn endpoints_keep_their_word_operand_and_format() {
    let DeclarationKind::Sink(_, endpoint) = declarations(r#"sink s : t = file "f" binary csv"#).remove(0).kind else {
        panic!()
    };
    let operand = Some(expr(r#""f""#));
    assert_eq!(endpoint, Endpoint::Channel { word: name("file"), operand, is_binary: true, format: name("csv") });
}

#[test]
fn names_are_cut_at_their_splices() {
    use Piece::*;
    let expected = [Text("a_"), Path(vec!["b", "c"]), Path(vec!["d", LABEL]), Text("_"), Haskell(" f $ [x] ")];
    assert_eq!(pieces("a_$[b.c]$#[d]_$[| f $ [x] |]"), expected);
    assert_eq!(pieces("$::[t]$~![b]"), [Path(vec!["t", TYPE]), Path(vec!["b", BINDER])]);
}

#[test]
fn errors_say_what_is_missing() {
    for (text, message) in [
        ("declare x : t = (a b]", "expected `,` or `)`, found `]`"),
        ("declare x : t = 1 +", "expected an expression after `+`"),
        ("declare x : t = if a then b", "expected `else` after `b`"),
        ("declare x : t = None", "expected `immut` or `mut` after `None`"),
        ("declare x : = 1", "expected a type, found `=`"),
        ("declare label : t", "expected a name, found `label`"),
        ("x = 1", "expected a declaration, found `x`"),
        ("declare x : t = \"a\ndeclare y : t", "this string has no closing quote on its line"),
        (r#"declare x : t = "\q""#, "this string has a bad escape"),
        ("declare x : t = 9223372036854775808", "`9223372036854775808` doesn't fit 64 bits"),
        ("declare x : t = ¬", "`¬` (U+00AC) is not part of the language"),
        ("/*/", "`/*` is never closed"),
        ("declare x : t = a @A(p = [~ 0..10000])", "a range must rise, and hold from 2 to 10000 integers"),
    ] {
        assert_eq!(messages(text), [message], "{text}");
    }
}

#[test]
fn an_error_spoils_one_declaration() {
    let text =
        "declare a : t = f (1\ncontrol B { ?e => ) +> {\n  declare hidden : t\n} }\n  declare c : t = (1 + 2) * 3";
    let parsed = parse(text, 100);
    let found: Vec<_> =
        parsed.declarations.iter().map(|d| (&*d.name.text, d.kind == DeclarationKind::Broken)).collect();
    assert_eq!(found, [("a", true), ("B", true), ("c", false)]);
    let errors: Vec<_> = parsed.errors.iter().map(|error| (error.code, error.span)).collect();
    assert_eq!(errors, [(Code::Syntax, Span::new(121, 128)), (Code::Syntax, Span::new(139, 140))]);
    let DeclarationKind::Global(_, _, Some(body)) = &parsed.declarations[2].kind else { panic!() };
    assert_eq!(&text[body.at.span.start as usize - 100..body.at.span.end as usize - 100], "(1 + 2) * 3");
}

#[test]
fn depth_is_bounded_but_a_sequence_is_not() {
    let shapes =
        [("(", ")"), (r"\a -> ", ""), ("let a = 1 in ", ""), ("", " + 1"), ("", " b"), ("", ".b"), ("{a: ", "}")];
    for (before, after) in shapes {
        let text = |depth: usize| format!("declare x : t = {}a{}", before.repeat(depth), after.repeat(depth));
        assert_eq!(messages(&text(MAX_NESTING - 5)), [""; 0], "{before}{after}");
        assert_eq!(messages(&text(MAX_NESTING + 1)), ["this is nested more than 2000 deep"], "{before}{after}");
    }
    let chains = format!("declare x : t = {}a{}", "(".repeat(50), format!("{})", " + 1".repeat(50)).repeat(50));
    assert_eq!(messages(&chains).len(), 1);
    assert_eq!(messages(&format!("typedef t = {}t", "t -> ".repeat(MAX_NESTING + 1))).len(), 1);
    assert_eq!(expr(&format!("a{}", "; a".repeat(2 * MAX_NESTING))).parts().len(), 2 * MAX_NESTING + 1);
}

/// Each of these would take 2^100 steps if a failed reading were tried again.
#[test]
fn an_error_deep_in_brackets_is_found_at_once() {
    for opening in [r"\a -> \b -> f (", r"\a -> \b -> f @A(p = [$ ", "a = a = (", "{| a: t | "] {
        assert_eq!(messages(&format!("declare x : t = {} ]", opening.repeat(100))).len(), 1, "{opening}");
    }
}
