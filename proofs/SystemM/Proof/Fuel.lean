import SystemM.Proof.Steps

/-! A run with less fuel is a beginning of the run with more. -/

namespace SystemM

def traceOf {α : Type} : EStateM.Result Ending State α → List (String × Value)
  | .ok _ state | .error _ state => state.trace

/-- `short` does what `full` does, or meets `limit` on the way. -/
structure CutShort {α : Type} (short full : Step α) : Prop where
  grows : ∀ state, state.trace <:+ traceOf (full state)
  begins : ∀ state, short state = full state ∨
      ∃ cut, short state = .error .limit cut ∧ cut.trace <:+ traceOf (full state)

namespace CutShort

variable {α β : Type} {short full : Step α}

theorem silent (same : ∀ state, traceOf (full state) = state.trace) : CutShort full full :=
  ⟨fun state => same state ▸ List.suffix_refl _, fun _ => .inl rfl⟩

theorem pure (result : α) : CutShort (pure result : Step α) (pure result) := silent fun _ => rfl

theorem atOnce (any : CutShort short full) : CutShort (throw .limit) full :=
  ⟨any.grows, fun state => .inr ⟨state, rfl, any.grows state⟩⟩

theorem bind {next fullNext : α → Step β} (early : CutShort short full)
    (late : ∀ result, CutShort (next result) (fullNext result)) : CutShort (short >>= next) (full >>= fullNext) := by
  have grows (state : State) : traceOf (full state) <:+ traceOf ((full >>= fullNext) state) := by
    rw [bind_apply]
    cases full state
    · exact (late _).grows _
    · exact List.suffix_refl _
  refine ⟨fun state => (early.grows state).trans (grows state), fun state => ?_⟩
  rcases early.begins state with same | ⟨cut, stopped, begins⟩
  · simp only [bind_apply, same]
    cases full state
    · exact (late _).begins _
    · exact .inl rfl
  · exact .inr ⟨cut, by rw [bind_apply, stopped], begins.trans (grows state)⟩

theorem orError (option : Option α) : CutShort (orError option) (orError option) :=
  silent fun _ => by cases option <;> rfl

theorem read (place : Place) : CutShort (read place) (read place) := silent fun _ => by
  unfold SystemM.read
  split <;> rfl

theorem put (place : Place) (new : Value) : CutShort (put place new) (put place new) := silent fun _ => by
  simp only [SystemM.put]
  split <;> rfl

theorem own (x : Variable) : CutShort (own x) (own x) := silent fun _ => by
  simp only [SystemM.own]
  split <;> rfl

theorem claim (place : Place) : CutShort (claim place) (claim place) :=
  (own _).bind fun _ => (silent fun _ => rfl).bind fun _ => read _

theorem write (target : Place) (value : Value) (source : Option Place) :
    CutShort (write target value source) (write target value source) := by
  refine bind ?_ fun _ => (put _ _).bind fun _ => silent fun _ => rfl
  split
  · exact silent fun _ => rfl
  · exact own _

theorem take (place : Place) : ∀ bid, CutShort (take bid place) (take bid place)
  | .copy => (read _).bind fun _ => silent fun _ => rfl
  | .move => (claim _).bind fun _ => (put _ _).bind fun _ => pure _
  | .ref => read _

theorem inOrder {step fullStep : α → Step β} (each : ∀ item, CutShort (step item) (fullStep item)) :
    ∀ items, CutShort (inOrder step items) (inOrder fullStep items)
  | [] => pure _
  | _ :: rest => (each _).bind fun _ => (inOrder each rest).bind fun _ => pure _

theorem hold {bid : Site → Bid} {eval fullEval : Expr → Step Value} (each : ∀ e, CutShort (eval e) (fullEval e))
    (e : Expr) :
    CutShort (hold bid eval e) (hold bid fullEval e) := (each e).bind fun _ => (write _ _ _).bind fun _ => pure _

theorem round {body fullBody rest fullRest : Step Signal} (once : CutShort body fullBody)
    (again : CutShort rest fullRest) :
    CutShort (round body rest) (round fullBody fullRest) :=
  once.bind fun
    | .next | .continue => again
    | .break | .return _ => pure _

theorem eachElement {bid : Site → Bid} {target : Place} {list : Expr} {body fullBody : Step Signal}
    (once : CutShort body fullBody) :
    ∀ elements, CutShort (eachElement bid target list body elements) (eachElement bid target list fullBody elements)
  | [] => (read _).bind fun _ => pure _
  | _ :: rest => (read _).bind fun _ => (write _ _ _).bind fun _ => round once (eachElement once rest)

theorem newPart {target : Place} {keys : List Value} {value fullValue : Step Value} (runs : CutShort value fullValue) :
    ∀ operator, CutShort (newPart target keys value operator) (newPart target keys fullValue operator)
  | none => runs
  | some _ => (read _).bind fun _ => (orError _).bind fun _ => runs.bind fun _ => (orError _).bind fun _ => pure _

theorem inFrame (frame : Frame) {body fullBody : Step Signal} (runs : CutShort body fullBody) :
    CutShort (inFrame frame body) (inFrame frame fullBody) := by
  have same (caller : State) :
      traceOf (SystemM.inFrame frame fullBody caller) = traceOf (fullBody { caller with frame }) := by
    unfold SystemM.inFrame
    cases fullBody _ <;> rfl
  refine ⟨fun caller => same caller ▸ runs.grows { caller with frame }, fun caller => ?_⟩
  rcases runs.begins { caller with frame } with equal | ⟨cut, stopped, begins⟩
  · exact .inl (by simp only [SystemM.inFrame, equal])
  · exact .inr ⟨cut, by simp only [SystemM.inFrame, stopped], same caller ▸ begins⟩

theorem enter (p : Program) {exec fullExec : Stmt → Step Signal} (each : ∀ s, CutShort (exec s) (fullExec s))
    (callee : Value) (arguments : List Argument) :
    CutShort (enter p exec callee arguments) (enter p fullExec callee arguments) :=
  (orError _).bind fun _ => (orError _).bind fun _ => (silent fun _ => rfl).bind fun _ => inFrame _ (each _)

end CutShort

theorem machine_cutShort_succ {p : Program} {less more : Nat} (expr : ∀ e, CutShort (eval p less e) (eval p more e))
    (stmt : ∀ s, CutShort (exec p less s) (exec p more s)) :
    (∀ e, CutShort (eval p (less + 1) e) (eval p (more + 1) e)) ∧
    (∀ s, CutShort (exec p (less + 1) s) (exec p (more + 1) s)) := by
  constructor
  · intro e
    cases e <;> simp only [eval]
    case read => exact .read _
    case take => exact .take _ _
    case apply => exact (CutShort.inOrder expr _).bind fun _ => .orError _
    case choose => exact (expr _).bind fun _ => (CutShort.orError _).bind fun | true | false => expr _
    case callFunction =>
      exact (CutShort.inOrder (.hold expr) _).bind fun _ => (CutShort.inOrder (fun _ => .read _) _).bind fun _ =>
        (CutShort.enter p stmt _ _).bind fun _ => .pure _
    case call =>
      exact (CutShort.inOrder (.hold expr) _).bind fun _ => (CutShort.claim _).bind fun _ =>
        (CutShort.inOrder (fun _ => .read _) _).bind fun _ => (CutShort.enter p stmt _ _).bind fun _ =>
          (CutShort.write _ _ _).bind fun _ => .pure _
  · intro s
    cases s <;> simp only [exec]
    case skip | «break» | «continue» => exact .pure _
    case seq => exact (stmt _).bind fun | .next => stmt _ | .break | .continue | .return _ => .pure _
    case assign => exact (expr _).bind fun _ => (CutShort.write _ _ _).bind fun _ => .pure _
    case update =>
      exact (CutShort.inOrder expr _).bind fun _ => ((expr _).newPart _).bind fun _ => (CutShort.claim _).bind fun _ =>
        (CutShort.orError _).bind fun _ => (CutShort.write _ _ _).bind fun _ => .pure _
    case null => exact (CutShort.write _ _ _).bind fun _ => .pure _
    case observe => exact (expr _).bind fun _ => ⟨fun _ => List.suffix_cons _ _, fun _ => .inl rfl⟩
    case discard | «return» => exact (expr _).bind fun _ => .pure _
    case branch => exact (expr _).bind fun _ => (CutShort.orError _).bind fun | true | false => stmt _
    case loop => exact .round (stmt _) (stmt _)
    case forEach => exact (CutShort.hold expr _).bind fun _ => (CutShort.orError _).bind (CutShort.eachElement (stmt _))

theorem machine_cutShort (p : Program) {less more : Nat} (le : less ≤ more) :
    (∀ e, CutShort (eval p less e) (eval p more e)) ∧ (∀ s, CutShort (exec p less s) (exec p more s)) := by
  induction more generalizing less with
  | zero =>
    cases Nat.le_zero.mp le
    constructor <;> intro <;> simp only [eval, exec] <;> exact .silent fun _ => rfl
  | succ more ih =>
    cases less with
    | succ less => exact (ih (Nat.le_of_succ_le_succ le)).elim machine_cutShort_succ
    | zero =>
      have ⟨expr, stmt⟩ := (ih (Nat.le_refl _)).elim machine_cutShort_succ
      exact ⟨fun e => by rw [eval.eq_1]; exact (expr e).atOnce, fun s => by rw [exec.eq_1]; exact (stmt s).atOnce⟩

theorem Program.run_cut (p : Program) {inputs : List Value} {less more : Nat} (le : less ≤ more) :
    p.run inputs less = p.run inputs more ∨
    (p.run inputs less).ending = .limit ∧ (p.run inputs less).trace <+: (p.run inputs more).trace := by
  unfold run
  rcases (CutShort.enter p (machine_cutShort p le).2 (.ofAtom (.code 0)) (inputs.map fun value => { value })).begins {}
    with same | ⟨cut, stopped, begins⟩
  · exact .inl (by rw [same])
  · rw [stopped]
    generalize enter p (exec p more) _ _ _ = outcome at begins
    cases outcome <;> exact .inr ⟨rfl, List.reverse_prefix.mpr begins⟩

end SystemM
