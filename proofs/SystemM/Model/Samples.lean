import SystemM.Model.Syntax

/-! Programs from the manual, and from its list of departures. -/

namespace SystemM.Samples

def name (x : String) (path : Path := []) : Place := ⟨.named x, path⟩
def capture (x : String) : Place := ⟨.closure, [x]⟩
def integer (n : Int) : Expr := .constant (.integer n)
def boolean (b : Bool) : Expr := .constant (.boolean b)
def cell (atom : Atom) (fields : List (String × Expr)) : Expr :=
  .apply (.cell atom (fields.map (·.1))) (fields.map (·.2))
def increment (place : Place) : Stmt := .assign place (.apply (.arithmetic .add) [.read place, integer 1])
def print (x : String) (path : Path := []) : Stmt := .observe (".".intercalate (x :: path)) (.read (name x path))

/-- The manual's first program: a loop, a branch, a call and a field. -/
def evens : Program where
  functions := [
    { body := .block [
        .assign (name "batch") (cell .unit [("id", integer 7), ("items", .apply .range [integer 0, integer 6])]),
        .assign (name "batch" ["items"]) (.callFunction 1 [.take 5 (name "batch" ["items"])]),
        print "batch"] },
    { parameters := ["numbers"], body := .block [
        .assign (name "kept") (.apply .list []),
        .forEach (name "n") (.take 1 (name "numbers")) <|
          .branch (.apply .equal [.apply (.arithmetic .remainder) [.read (name "n"), integer 2], integer 0])
            (.assign (name "kept") (.apply .append [.take 2 (name "kept"), .take 3 (name "n")])) .skip,
        .return (.take 4 (name "kept"))] }]

/-- The manual's counter: a closure with state, which is copied. -/
def counter : Program where
  functions := [
    { body := .block [
        .assign (name "next") (cell (.code 1) [("count", integer 0)]),
        .discard (.call (name "next") []),
        .assign (name "saved") (.take 2 (name "next")),
        .discard (.call (name "next") []),
        print "next" ["count"],
        print "saved"] },
    { body := .block [increment (capture "count"), .return (.take 1 (capture "count"))] }]

/-- The manual's `length`: a `ref` parameter, and an alias that walks down it. -/
def length : Program where
  functions := [
    { body := .block [
        .assign (name "pair") <| cell .unit
          [("more", boolean true),
            ("tail", cell .unit [("more", boolean true), ("tail", cell .unit [("more", boolean false)])])],
        .assign (name "n") (.callFunction 1 [.take 4 (name "pair")]),
        print "n"] },
    { parameters := ["list"], body := .block [
        .assign (name "count") (integer 0),
        .assign (name "cursor") (.take 1 (name "list")),
        .while (.read (name "cursor" ["more"])) <|
          .block [.assign (name "cursor") (.take 2 (name "cursor" ["tail"])), increment (name "count")],
        .return (.take 3 (name "count"))] }]
  bid site := if site = 3 then .copy else .ref
  ask _ _ := .ref

/-- `fn first(fwd pair) { return pair.a }`, called with `ref p`. -/
def forwarder : Program where
  functions := [
    { body := .block [
        .assign (name "p") (cell .unit [("a", integer 1), ("b", integer 2)]),
        .discard (.callFunction 1 [.take 2 (name "p")])] },
    { parameters := ["pair"], body := .return (.take 1 (name "pair" ["a"])) }]
  bid site := if site = 2 then .ref else .copy
  ask _ _ := .fwd

section Departures

def copy : Place → Expr := .take 0
def move : Place → Expr := .take 1

/-- `x = 1; x.a = 2`, and then `statements`. Any closure has the parameter `a` and the body `code`. -/
def departure (statements : List Stmt) (code : Stmt := .return (copy (name "a"))) : Program where
  functions := [
    { body := .block (.assign (name "x") (integer 1) :: .assign (name "x" ["a"]) (integer 2) :: statements) },
    { parameters := ["a"], body := code }]
  bid site := if site = 1 then .move else .copy

def departures : List Program := [
  -- y = move x; x.a?
  departure [.assign (name "y") (move (name "x")), print "x" ["a"]],
  -- y = move x.a; x?
  departure [.assign (name "y") (move (name "x" ["a"])), print "x"],
  -- r = f(move x); x?
  departure [.assign (name "f") (cell (.code 1) []), .assign (name "r") (.call (name "f") [move (name "x")]),
    print "x"],
  -- f = fn[move x](a) {…}; x?
  departure [.assign (name "f") (cell (.code 1) [("x", move (name "x"))]), print "x"],
  -- f = fn[x](a) { return move x }; r = f(x); f?
  departure (code := .return (move (capture "x")))
    [.assign (name "f") (cell (.code 1) [("x", copy (name "x"))]),
      .assign (name "r") (.call (name "f") [copy (name "x")]),
      print "f"],
  -- f = fn[x](a) { x?; return a }; r = f(move f)
  departure (code := .block [.observe "x" (.read (capture "x")), .return (copy (name "a"))])
    [.assign (name "f") (cell (.code 1) [("x", copy (name "x"))]),
      .assign (name "r") (.call (name "f") [move (name "f")])]]

end Departures

end SystemM.Samples
