import SystemM.Proof.Check
import SystemM.Proof.Operators
import SystemM.Proof.Tracking

/-! A partition-safe program never meets a hole. -/

namespace SystemM

def Signal.exit : Signal → Exit
  | .next => .next
  | .break => .break
  | .continue => .continue
  | .return _ => .return

/-- `Tracks`, for a statement. -/
abbrev TracksStmt (c : Context) (step : Step Signal) (flow : Flow) : Prop :=
  Tracks c step flow (·.result.intact) Signal.exit

variable {c : Context} {p : Program}

theorem Tracks.signal (signal : Signal) (intact : signal.result.intact := by exact Value.intact_ofAtom _) :
    TracksStmt c (Pure.pure signal) (.leave signal.exit) := fun _ _ _ described => ⟨intact, described⟩

theorem Tracks.operands {eval : Expr → Step Value} (each : ∀ e, Tracks c (eval e) (.ofExpr e) (·.intact)) :
    ∀ operands, Tracks c (inOrder eval operands) (.ofOperands operands) (∀ value ∈ ·, value.intact)
  | [] => .pure nofun
  | e :: rest => (each e).bind fun _ head => (operands each rest).before fun _ tail =>
    .pure (List.forall_mem_cons.mpr ⟨head, tail⟩)

theorem Tracks.hold {eval : Expr → Step Value} {e : Expr} (tracks : Tracks c (eval e) (.ofExpr e) (·.intact)) :
    Tracks c (hold c.bid eval e) (.ofExpr e ;; .write e.holder e.source) (·.value.intact) :=
  tracks.bind fun _ intact =>
    (write (isNull := false) _ _ (Value.intact_ofAtom _)).before fun _ _ => .pure intact

theorem Tracks.arguments {eval : Expr → Step Value} (each : ∀ e, Tracks c (eval e) (.ofExpr e) (·.intact)) :
    ∀ arguments, Tracks c (inOrder (SystemM.hold c.bid eval) arguments) (.ofArguments arguments)
        (∀ given ∈ ·, given.value.intact)
  | [] => .pure nofun
  | e :: rest => (each e).hold.bind fun _ head => (arguments each rest).before fun _ tail =>
    .pure (List.forall_mem_cons.mpr ⟨head, tail⟩)

theorem Tracks.holders : ∀ arguments : List Expr,
    Tracks c (inOrder (SystemM.read ·.holder) arguments) (.readHolders arguments) fun _ => True
  | [] => .pure trivial
  | _ :: rest => (read _).bind fun _ _ => (holders rest).before fun _ _ => .pure trivial

theorem Tracks.choose {α : Type} {condition : Step Value} {ifTrue ifFalse : Step α} {test one other : Flow}
    {good : α → Prop} {exit : α → Exit} (tests : Tracks c condition test (·.intact))
    (left : Tracks c ifTrue one good exit) (right : Tracks c ifFalse other good exit) :
    Tracks c (do if ← SystemM.orError (← condition).boolean? then ifTrue else ifFalse)
        (test ;; .either one other) good exit :=
  tests.bind fun _ _ => (orError _).after fun
    | true, _ => left.widen fun _ _ _ => And.left
    | false, _ => right.widen fun _ _ _ => And.right

theorem Tracks.newPart {target : Place} {keys : List Value} {value : Step Value} {flow : Flow}
    (tracks : Tracks c value flow (·.intact)) : ∀ operator, Tracks c (newPart target keys value operator)
      (if operator.isSome then .op (.read target) ;; flow else flow) (·.intact)
  | none => tracks
  | some _ => (read _).bind fun _ _ => (orError _).after fun _ _ => tracks.before fun _ _ =>
    (orError _).after fun _ _ => .pure (Value.intact_ofAtom _)

theorem Tracks.seq {first rest : Step Signal} {early late : Flow} (head : TracksStmt c first early)
    (tail : TracksStmt c rest late) :
    TracksStmt c (do match ← first with | .next => rest | signal => return signal) (early ;; late) := by
  intro Q state noFault described
  have := head (Q.withNext (late.wp c Q)) state noFault described
  rw [bind_apply]
  generalize first state = outcome at this
  rcases outcome with ⟨_ | _ | _ | _, state⟩ | _ <;> first | exact tail Q state noFault this.2 | exact this

theorem Tracks.round {body rest : Step Signal} {flow : Flow} (once : TracksStmt c body flow)
    (again : TracksStmt c rest (.loop flow)) : TracksStmt c (round body rest) (.loop flow) := by
  intro Q state noFault described
  have := once (Q.inLoop ((Flow.loop flow).wp c Q)) state noFault (described.mono fun _ => Flow.wp_unroll)
  rw [SystemM.round, bind_apply]
  generalize body state = outcome at this
  rcases outcome with ⟨_ | _ | _ | _, state⟩ | _ <;> first | exact again Q state noFault this.2 | exact this

theorem Tracks.eachElement {target : Place} {list : Expr} {body : Step Signal} {flow : Flow}
    (once : TracksStmt c body flow) {elements : List Value} (intact : ∀ element ∈ elements, element.intact) :
    TracksStmt c (eachElement c.bid target list body elements)
      (.loop (.op (.read list.holder) ;; .either (.leave .break) (.write target list.elementSource ;; flow))) := by
  induction elements with
  | nil =>
    refine ((read _).bind fun _ _ => signal .next).widen fun Q fact _ holds => ?_
    have ⟨_, start, kept⟩ := holds
    intro result member
    have allowed := kept _ start result member
    have exits : result.1 = .next ∨ result.1 = .fault := by
      cases fact <;> simp only [Op.step] at member <;> grind
    rcases exits with exit | exit <;> rw [exit] at allowed ⊢
    · exact allowed.1
    · exact allowed
  | cons element elements ih =>
    rw [List.forall_mem_cons] at intact
    have := round (.bind (read list.holder) fun _ _ =>
      ((write (isNull := false) target list.elementSource intact.1).bind fun _ _ => once).widen
        (wider := .either (.leave .break) _) fun _ _ _ => And.right) (ih intact.2)
    simpa only [SystemM.eachElement, SystemM.round, bind_assoc] using this

theorem Body.entry_described {body : Body} {callee : Value} {arguments : List Argument} (closure : callee.intact)
    (intact : ∀ given ∈ arguments, given.value.intact) (count : body.parameters.length = arguments.length)
        (x : Variable) :
    (Frame.get ((.closure, { value := callee }) ::
      (body.parameters.zip arguments).map fun (name, argument) =>
        (.named name, argument.slot (body.ask name))) x).Described
      x (· ∈ body.factsOnEntry x) := by
  rw [Frame.get_cons]
  split
  · subst x
    exact ⟨.of_intact closure, fun _ => .head _, nofun⟩
  obtain ⟨_, parameters, ask⟩ := body
  induction parameters generalizing arguments with
  | nil => refine ⟨?_, ?_, nofun⟩ <;> cases x <;> simp_all [factsOnEntry, Frame.get, getEntry, Value.HolesIn]
  | cons name parameters ih =>
    obtain _ | ⟨given, arguments⟩ := arguments
    · cases count
    rw [List.forall_mem_cons] at intact
    simp only [List.zip_cons_cons, List.map_cons, Frame.get_cons]
    split
    · subst x
      refine ⟨.of_intact intact.1, ?_, ?_⟩ <;> by_cases ask name = .ref <;>
        simp_all [factsOnEntry, Argument.slot, Loan.Covers, Place.contains]
    · refine (ih intact.2 (Nat.succ.inj count)).mono fun fact _ => ?_
      cases x <;> simp only [factsOnEntry] <;> grind

/-- A call of a safe body touches nothing of its caller, and leaves its closure intact. -/
theorem enter_survives (safe : p.partitionSafe) {exec : Stmt → Step Signal}
    (bodies : ∀ named s, TracksStmt ⟨p.bid, named⟩ (exec s) (.ofStmt s)) {callee : Value} {arguments : List Argument}
    (closure : callee.intact) (intact : ∀ given ∈ arguments, given.value.intact) (caller : State) :
    Survives (fun left state => (left.1.intact ∧ left.2.intact) ∧ state.frame = caller.frame)
      (enter p exec callee arguments caller) := by
  unfold enter
  cases callee.code? with
  | none => exact (by decide : Ending.error ≠ .hole)
  | some index =>
    simp only [orError.eq_1, pure_bind]
    cases found : p.functions[index]?.filter (·.parameters.length = arguments.length) with
    | none => exact (by decide : Ending.error ≠ .hole)
    | some function =>
      simp only [Option.filter_eq_some_iff, decide_eq_true_eq] at found
      let body : Body := ⟨.ofStmt function.body, function.parameters, p.ask index⟩
      have safe : body.partitionSafe p.bid := List.all_eq_true.mp safe _ (p.body_mem found.1)
      have runs (state : State) (frame) := bodies body.flow.named function.body market state market_noFault
        ⟨Body.partitionSafe_iff.mp safe .reached (.head _), fun x =>
          (Eq.subst (motive := fun frame : Frame => (frame.get x).Described x _) (Eq.symm frame)
            (body.entry_described closure intact found.2 x)).mono
            fun fact _ => body.wp_of_partitionSafe safe fact⟩
      simp only [orError, pure_bind]
      simp only [bind_apply, charge, inFrame]
      split
      next signal _ ran =>
        have ⟨result, described⟩ := ran ▸ runs _ rfl
        refine ⟨⟨result, (described.slots .closure).holes.intact fun _ => ?_⟩, rfl⟩
        simp [market, isViolation]
      next ran => exact (ran ▸ runs _ rfl : Survives _ (.error _ _))

theorem Tracks.enter (safe : p.partitionSafe) {exec : Stmt → Step Signal}
    (bodies : ∀ named s, TracksStmt ⟨p.bid, named⟩ (exec s) (.ofStmt s)) {callee : Value} {arguments : List Argument}
    (closure : callee.intact) (intact : ∀ given ∈ arguments, given.value.intact) :
    Tracks c (enter p exec callee arguments) (.leave .next) fun left => left.1.intact ∧ left.2.intact := by
  intro Q state _ described
  have := enter_survives safe bodies closure intact state
  generalize SystemM.enter p exec callee arguments state = outcome at this
  cases outcome with
  | ok => exact ⟨this.1, this.2 ▸ described⟩
  | error => exact this

theorem Value.elements_intact {list : Value} {elements : List Value} (intact : list.intact)
    (found : list.elements? = some elements) : ∀ element ∈ elements, element.intact := by
  unfold elements? at found
  split at found <;> simp_all [Value.intact, allIntact_iff]

theorem machine_tracked (safe : p.partitionSafe) (fuel : Nat) :
    (∀ named e, Tracks ⟨p.bid, named⟩ (eval p fuel e) (.ofExpr e) (·.intact)) ∧
    (∀ named s, TracksStmt ⟨p.bid, named⟩ (exec p fuel s) (.ofStmt s)) := by
  induction fuel with
  | zero => constructor <;> intros <;> simp only [eval, exec] <;> exact .throw (by decide)
  | succ fuel ih =>
    obtain ⟨expr, stmt⟩ := ih
    refine ⟨fun named e => ?_, fun named s => ?_⟩
    · have expr := expr named
      cases e <;> simp only [eval, Flow.ofExpr]
      case read => exact .read _
      case take => exact .take (c := ⟨p.bid, named⟩) _ _
      case apply operator _ =>
        refine (Tracks.operands expr _).before fun values intact => ?_
        cases done : operator.apply p.files values
        · exact .throw (by decide)
        · exact .pure (Operator.apply_intact intact done)
      case choose => exact .choose (expr _) (expr _) (expr _)
      case callFunction =>
        exact (Tracks.arguments expr _).bind fun _ given => (Tracks.holders _).before fun _ _ =>
          (Tracks.enter safe stmt (Value.intact_ofAtom _) given).after fun _ left => .pure left.1
      case call =>
        exact (Tracks.arguments expr _).bind fun _ given => (Tracks.claim _).bind fun _ closure =>
          (Tracks.holders _).bind fun _ _ => (Tracks.enter safe stmt closure given).after fun _ left =>
            (Tracks.write (isNull := false) _ none left.2).before fun _ _ => .pure left.1
    · have expr := expr named
      have stmt := stmt named
      cases s <;> simp only [exec, Flow.ofStmt]
      case skip => exact .signal .next
      case seq => exact .seq (stmt _) (stmt _)
      case assign =>
        exact (expr _).bind fun _ intact =>
          (Tracks.write (c := ⟨p.bid, named⟩) (isNull := false) _ _ intact).before fun _ _ => .signal .next
      case update =>
        exact (Tracks.operands expr _).bind fun _ keys => ((expr _).newPart _).bind fun _ new =>
          (Tracks.claim _).bind fun _ whole => (Tracks.orError _).after fun _ done =>
            (Tracks.write (isNull := false) _ none (Value.updated_intact whole new keys done)).before fun _ _ =>
              .signal .next
      case null => exact (Tracks.write (isNull := true) _ none rfl).before fun _ _ => .signal .next
      case observe => exact (expr _).before fun _ _ => (Tracks.record _ _).after fun _ _ => .signal .next
      case discard => exact (expr _).before fun _ _ => .signal .next
      case branch => exact .choose (expr _) (stmt _) (stmt _)
      case loop body => exact .round (stmt body) (stmt (.loop body))
      case forEach =>
        exact (expr _).hold.bind fun _ intact => (Tracks.orError _).after fun _ found =>
          .eachElement (c := ⟨p.bid, named⟩) (stmt _) (Value.elements_intact intact found)
      case «break» => exact .signal .break
      case «continue» => exact .signal .continue
      case «return» => exact (expr _).bind fun value intact => .signal (.return value) intact

theorem Program.run_ne_hole (safe : p.partitionSafe) {inputs : List Value} (intact : ∀ input ∈ inputs, input.intact)
    (fuel : Nat) : (p.run inputs fuel).ending ≠ .hole := by
  have := enter_survives safe (machine_tracked safe fuel).2 (Value.intact_ofAtom (.code 0))
    (arguments := inputs.map fun value => { value }) (List.forall_mem_map.mpr intact) {}
  unfold run
  split
  next => nofun
  next ran => exact (ran ▸ this : Survives _ (.error _ _))

end SystemM
