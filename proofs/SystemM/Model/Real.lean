/-! Reals, as the 64 bits of IEEE 754. Arithmetic is Lean's `Float`; conversions go through exact fractions. -/

namespace SystemM

/-- A finite number. Zero has no sign, so equal numbers have equal bits. -/
structure Real where
  bits : UInt64
  deriving DecidableEq

/-- The integer nearest to `q`, and then its neighbour on the other side of `q`. A tie goes to the even one. -/
def neighbours (q : Rat) : Int × Int :=
  let (below, twice) := (q.floor, 2 * (q - q.floor))
  if twice < 1 ∨ twice = 1 ∧ below % 2 = 0 then (below, below + 1) else (below + 1, below)

/-- The greatest `n` with `base ^ n ≤ q`, for a positive `q`. -/
def magnitude (base : Nat) (q : Rat) : Int :=
  let digits (n : Nat) := if base = 2 then n.log2 + 1 else (Nat.toDigits base n).length
  let guess : Int := digits q.num.natAbs - digits q.den
  if (base : Rat) ^ guess ≤ q then guess else guess - 1

def parseDigits (text : String) : Option Int := if text.all Char.isDigit then text.toInt? else none

/-- Digits, with an optional `-` before them. -/
def parseInteger (text : String) : Option Int :=
  parseDigits text <|> (text.dropPrefix? "-").bind fun digits => (parseDigits digits.toString).map (-·)

namespace Real

def float (x : Real) : Float := .ofBits x.bits

def ofFloat? (x : Float) : Option Real := if x.isFinite then some ⟨if x == 0 then 0 else x.toBits⟩ else none

def exact (x : Real) : Rat :=
  let exponent : Nat := x.bits.toNat / 2 ^ 52 % 2 ^ 11
  let fraction : Nat := x.bits.toNat % 2 ^ 52
  let significand : Nat := if exponent = 0 then 2 * fraction else 2 ^ 52 + fraction
  (if x.bits.toNat < 2 ^ 63 then 1 else -1) * significand * 2 ^ (exponent - 1075 : Int)

def nearest? (q : Rat) : Option Real :=
  if q = 0 then some ⟨0⟩ else
  let size := max q (-q)
  let lastPlace := max (magnitude 2 size - 52) (-1074)
  let bits := (lastPlace + 1074) * 2 ^ 52 + (neighbours (size / 2 ^ lastPlace)).1
  if bits < 2047 * 2 ^ 52 then ofFloat? ((if q < 0 then -1 else 1) * .ofBits (.ofInt bits)) else none

/-- The real nearest to what `text` spells. -/
def parse (text : String) : Option Real := do
  let (number, exponent) ← match (text.replace "E" "e").splitOn "e" with
    | [number] => some (number, 0)
    | [number, exponent] =>
      (parseInteger exponent <|> (exponent.dropPrefix? "+").bind (parseDigits ·.toString)).map (number, ·)
    | _ => none
  let (whole, fraction) ← match number.splitOn "." with
    | [whole] => some (whole, "0")
    | [whole, fraction] => some (whole, fraction)
    | _ => none
  guard ((parseInteger whole).isSome && (parseDigits fraction).isSome)
  -- An exponent beyond this one can only overflow or give zero.
  let bound : Int := text.length + 400
  nearest? ((← parseInteger (whole ++ fraction)) * 10 ^ (max (-bound) (min bound exponent) - fraction.length))

/-- The fewest digits that identify the size of `x`, and how many places their point is from their start. -/
def shortest (x : Real) : Option (List Char × Int) :=
  let size := max x.exact (-x.exact)
  let firstPlace := magnitude 10 size
  (List.range 17).findSome? fun extra : Nat => do
    let lastPlace := firstPlace - extra
    let (near, far) := neighbours (size / 10 ^ lastPlace)
    let found ← [near, far].find? fun n : Int => (nearest? (n * 10 ^ lastPlace)).any (·.exact = size)
    let digits := Nat.toDigits 10 found.toNat
    return ((digits.reverse.dropWhile (· = '0')).reverse, digits.length + lastPlace)

/-- As the trace prints it. -/
def spell (x : Real) : String :=
  match x.shortest with
  | none | some ([], _) => "0.0"
  | some (digits@(first :: rest), point) =>
    (if x.exact < 0 then "-" else "") ++ .ofList (
      if point ≤ -5 ∨ 16 < point then first :: (if rest = [] then [] else '.' :: rest) ++ s!"e{point - 1}".toList
      else if point ≤ 0 then '0' :: '.' :: List.replicate point.natAbs '0' ++ digits
      else
        let padded := digits.rightpad (point.toNat + 1) '0'
        padded.take point.toNat ++ '.' :: padded.drop point.toNat)

end Real

end SystemM
