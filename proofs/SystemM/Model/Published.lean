import SystemM.Model.Syntax

/-! The rules as they were published, for straight-line code with one argument to a call. Names are unrelated members
of sets, and only a plain assignment consumes. -/

namespace SystemM.Published

/-- What a piece of code does to sets of names. -/
structure Effect where
  supplies : List Place := []
  demands : List Place := []
  consumes : List Place := []

def without (names gone : List Place) : List Place := names.filter (· ∉ gone)

def Effect.andThen (early late : Effect) : Effect where
  supplies := without early.supplies late.consumes ++ late.supplies
  demands := early.demands ++ without late.demands early.supplies
  consumes := without early.consumes late.supplies ++ late.consumes

/-- Only the forms that the counterexamples use; `none` for any other. -/
def effect (bid : Site → Bid) : Stmt → Option Effect
  | .observe _ (.read name) => some { demands := [name] }
  | .assign target (.take site source) =>
    some { supplies := [target], demands := [source], consumes := if bid site = .move then [source] else [] }
  | .assign target (.call callee [.take _ argument]) => some { supplies := [target], demands := [callee, argument] }
  | .assign target (.apply (.cell _ captures) _) =>
    some { supplies := [target], demands := captures.map fun name => { root := .named name } }
  | _ => none

/-- Wherever the statements are cut in two, the first part and the market supply what the second and the market
demand. -/
def partitionSafe (bid : Site → Bid) (supplied demanded : List Place) (statements : List Stmt) : Bool :=
  (statements.mapM (effect bid)).any fun effects =>
    (List.range (effects.length + 1)).all fun cut =>
      let before := (effects.take cut).foldl Effect.andThen {}
      let after := (effects.drop cut).foldl Effect.andThen {}
      (after.demands ++ without demanded after.supplies).all (· ∈ without supplied before.consumes ++ before.supplies)

def statements : Stmt → List Stmt
  | .skip => []
  | .seq first rest => statements first ++ statements rest
  | statement => [statement]

/-- A closure's market supplies its captures and its parameter, and demands its captures and its result. -/
def wellFormed (p : Program) : Stmt → Bool
  | .assign _ (.apply (.cell (.code index) captures) _) =>
    p.functions[index]?.any fun function =>
      let captures : List Place := captures.map fun name => ⟨.closure, [name]⟩
      let parameters : List Place := function.parameters.map fun name => { root := .named name }
      match (statements function.body).reverse with
      | .return (.take _ result) :: body =>
        partitionSafe p.bid (captures ++ parameters) (result :: captures) body.reverse
      | _ => false
  | _ => true

/-- The premises of the published soundness lemma, for a program with no inputs. -/
def accepts (p : Program) : Bool :=
  p.functions.head?.any (fun top => partitionSafe p.bid [] [] (statements top.body)) &&
  p.functions.all fun function => (statements function.body).all (wellFormed p)

end SystemM.Published
