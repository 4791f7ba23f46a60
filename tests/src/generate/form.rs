//! Expressions and statements that are written as patterns, with a gap for each operand.
//!
//! A gap is a sign and a type. `$List` is read, `@List` is taken, and `&List` is taken or aliased. `~List` is a place, and
//! every `#List` of one pattern is the same writable place. `ask` is any ask or none.
//! A pattern keeps what [`Type`] promises, such as an element at 0.

use super::Generator;
use super::body::Type;
use super::grammar::mentions;

const INTEGERS: &str = r#"$List[0] | $Grid[0][0] | $Table[0].n | $Table[0].a[0] | $Pair.b[0] | $Counts["a"] | at($Counts, "a")
$Groups[0][0] | #List[len(#List) - 1] | get($Counts, $Text, @Integer) | len($Counts) | len($Groups) | find($List, $Integer)
find($Text, $Text) | find($Table, $Pair) | ord(($Text + "é")[0]) | int(atan($Real) * 9.0) | int(text($Integer)) | abs(&Integer)
min(&Integer, @Integer) | max(@Integer, &Integer) | fold(&List, @Integer, fn(sum, e) { return sum + e }) | len(words(&Text))
len(filter(&List, fn(ask e) { return e > 1 })) | len(pop(@List)) | len(range($Integer % 5, 3)) | len(remove(@Counts, $Text))
len(slice($Grid, 1, 1)) | #Closure(0, &List)[0] | fold(&Table, 0, fn[calls = 0](sum, row) { calls += 1; calls?; return sum + row.n })"#;

const REALS: &str = r#"$Real + $Real | $Real - $Real | $Real * $Real | $Real / 0.3 | -$Real | real($Integer) | real(text($Real))
floor($Real) | ceil($Real) | round($Real) | sqrt(abs(@Real)) | sin($Real) | cos($Real) | tan($Real) | exp(atan($Real))
log(abs(&Real) + 0.5) | pow(1.5, atan($Real)) | min(@Real, @Real) | fold(&List, @Real, fn(sum, e) { return sum + real(e) })"#;

const BOOLEANS: &str = r#"$Real < $Real | $Real >= $Real | $Real == $Real | $Text < $Text | $Text >= $Text | $List == $List
$List < $List | $Grid <= $Grid | $Words > $Words | $Pair == $Pair | $Nest != $Nest | $Counts == $Counts | $Groups != $Groups
$List == $Pair | $Object == $Object | [@Closure] == [@Closure] | [@Integer] == [@Real] | has($Counts, $Text)
has($Groups, $Integer) | contains(&List, @Integer) | contains(&Text, @Text) | starts_with(&Text, @Text) | ends_with(@Text, &Text)"#;

const TEXTS: &str = r#"$Words[0] | ($Text + "ß")[0] | slice($Text + "日本", 1, 2) | text($Integer) | text($Real) | text($Boolean)
text($Text) | chr(230 + $Integer % 200) | join(&Words, @Text) | trim(&Text) | upper(&Text) | lower(&Text) | max(@Text, @Text)
entries(@Counts)[0].key | $Nest.in"#;

const LISTS: &str = r#"$Grid[0] | $Table[0].b | $Groups[0] | get($Groups, $Integer, @List) | entries(@Groups)[0].value | range(-1, 2)
slice($List, 0, 1) | pop(append(@List, @Integer)) | remove(concat(@List, @List), 0) | reverse(&List) | values(&Counts)
keys(&Groups) | map(&List, fn(e) { return e / 2 }) | map(&Table, fn(row) { row?; return row.n }) | sort_by(&List, fn(e) { return -e })
map(&List, fn[last = @Integer](e) { before = last; last = e; return before }) | fold(&Grid, [], fn(all, row) { return concat(all, row) })
append(filter(&List, fn[odd = false](e) { odd = !odd; return odd }), 1) | fold([@List], 1, @Function)
fold([@List], 0, @Closure)"#;

const TABLES: &str = "sort_by(&Table, fn(ask row) { return [row.a, row.n] }) | reverse(&Table) | slice($Table, 0, 1)
map(&Table, fn(row) { row.a[0] += 1; return row })";

const GRIDS: &str =
    "append(@Grid, @List) | values(&Groups) | sort_by(&Grid, fn(ask row) { return row }) | put(@Grid, 0, @List)";

const WORDS: &str = r#"split($Text, "a") | split($Text + "é", "") | words($Text + " z") | keys(&Counts) | append(@Words, @Text)
sort_by(&Words, fn(word) { word?; return word })"#;

const COUNTS: &str = r#"put(@Counts, $Text, @Integer) | put(@Counts, $Text, @Integer) | remove(@Counts, $Text + "é")
put(remove(@Counts, "a"), "a", @Integer)"#;

const GROUPS: &str =
    "put(@Groups, $Integer, @List) | remove(@Groups, 1) | group_by(append(@List, 0), fn(ask e) { return e % 3 })";

/// `part` and `e` are variables of no type, which nothing else relies on.
const STATEMENTS: &str = r#"#List[0] = @Integer | #List[len(#List) - 1] = @Integer | #List[$Integer * 0] = @Integer | #Grid[0] = @List
#Grid[0][0] = @Integer | #Table[0] = @Pair | #Table[0].a = @List | #Table[0].b[0] = @Integer | #Table[0].tag = @List
#List[0].tag = @Text | #Words[0] = @Text | #Counts[$Text] = @Integer | #Groups[$Integer] = @List | #Groups[0][0] = @Integer
#Integer += $Integer | #Integer -= $Integer | #Integer *= 2 | #Integer /= 2 | #Integer %= 5 | #Text += $Text | #Real += $Real
#Real -= $Real | #Real *= $Real | #Real /= 1.5 | #List[0] += $Integer | #List[$Integer * 0] -= #List[0] | #Grid[0][0] *= 3
#Table[0].n /= 2 | #Table[0].a[0] %= 3 | #Counts["a"] += $Integer | #Words[0] += $Text | #Groups[0][0] -= $Integer
#Closure.c[0] += len(#Closure(0, &List)) | #Closure.c[len(#Closure(1, @List)) * 0] = @Integer | #Grid[0] = concat(#Grid[0], @List)
part = @Text; #Counts[part] = get(#Counts, part, 0) + 1 | part = @Integer; #Groups[part] = append(get(#Groups, part, []), @Integer)
#Groups[0] = append(#Groups[0], @Integer) | #Counts = put(#Counts, $Text, @Integer) | #Groups = remove(#Groups, 1)
#List = pop(append(#List, @Integer)) | part = #Grid[0]; part = append(part, @Integer); #Grid[0] = part
part = #Table[0]; part.n += $Integer; ~Table?; #Table[0] = part | part = #Groups[0]; part[0] = @Integer; #Groups[0] = part; part?
for e in entries(@Groups) { #List = concat(#List, e.value) } | for e in &Words { #Counts[e] = len(e) }
for e in &Grid { #Grid[0][0] += e[0] } | part = dict(); part[$Pair] = @List; part[$Pair] = @Real; part[[@Closure]] = 1; part?
part = #Closure(0, &List)[0] | part = #Function(0, &List)[0] | ~List[0]? | ~List[$Integer * 0]? | ~Grid[0][0]?
~Table[0].a? | ~Counts["a"]? | ~Groups[0]? | ~Words[0]?"#;

const FAILURES: &str = r#"#List[$Integer + 1] = @Integer | #Grid[0][-1] += $Integer | #Text[0] = "a" | #Words[0][0] += "a"
#Table[0].missing.a = @List | #Table[0].missing += 1 | #Counts[$Text] += 1 | #Groups[$Integer][0] = @Integer | #List[0] += $Real
#Real %= 2.0 | #Real /= $Real - $Real | #Real *= 1e308 | ~List[$Text]? | ~Counts[$Text]? | ~Text[$Integer]? | ~Table[0].missing?
e = $Real == $Integer | e = $Pair < $Pair | e = $Closure == $Closure | e = [@Pair] < [@Pair] | e = pop(pop(@List))
e = slice($Text, 1, $Integer) | e = remove(@List, $Integer) | e = int($Text) | e = sqrt($Real - 1.0) | e = chr($Integer - 3)
e = map(&List, fn(e) { e?; return 6 / e }) | e = filter(&List, fn(e) { return e }) | e = sort_by(&Table, fn(row) { return row })
e = map(&List, @Closure)"#;

fn first_word(text: &str) -> &str {
    text.split(|each: char| !each.is_alphabetic()).next().unwrap_or_default()
}

impl Generator {
    pub(super) fn expression_form(&mut self, of: Type, depth: usize) -> Option<String> {
        let forms = match of {
            Type::Integer => INTEGERS,
            Type::Real => REALS,
            Type::Boolean => BOOLEANS,
            Type::Text => TEXTS,
            Type::List => LISTS,
            Type::Pair => "$Table[0] | {p = @Pair}.p",
            Type::Table => TABLES,
            Type::Grid => GRIDS,
            Type::Words => WORDS,
            Type::Counts => COUNTS,
            Type::Groups => GROUPS,
            _ => return None,
        };
        let pattern = self.draw(forms)?;
        self.fill(&pattern, depth)
    }

    /// Half the time, a place that the statement needs and the body lacks is assigned first.
    pub(super) fn statement_form(&mut self) -> Option<String> {
        let forms = if self.random.percent(3) { FAILURES } else { STATEMENTS };
        let (pattern, mut text) = (self.draw(forms)?, String::new());
        for of in pattern.split(['#', '~']).skip(1).map(|rest| Type::named(first_word(rest))) {
            if self.place(|place| place.of == of).is_none() && self.random.percent(50) {
                text += &self.variable(of).map(|target| self.define(target)).unwrap_or_default();
            }
        }
        text.extend(self.fill(&pattern, 1).map(|statement| statement + "\n"));
        Some(text).filter(|text| !text.is_empty())
    }

    /// `None` if the pattern needs a built-in that is hidden.
    fn draw(&mut self, forms: &str) -> Option<String> {
        let pattern = self.random.any(forms.lines().flat_map(|line| line.split(" | ")))?.replace("ask ", self.ask());
        Some(pattern).filter(|pattern| !self.body.shadowed.is_some_and(|name| mentions(pattern, name)))
    }

    /// `None` if the pattern needs a place that isn't there.
    fn fill(&mut self, mut pattern: &str, depth: usize) -> Option<String> {
        let (mut text, mut target) = (String::new(), None);
        while let Some(start) = pattern.find(['$', '@', '&', '~', '#']) {
            let name = first_word(&pattern[start + 1..]);
            let of = Type::named(name);
            text += &pattern[..start];
            text += &match &pattern[start..=start] {
                "$" => self.operand(of, depth),
                "@" => self.take(of, depth),
                "&" => self.take_or_alias(of, depth),
                "~" => self.place(|place| place.of == of)?.name,
                _ => {
                    target = target.or_else(|| self.place(|place| place.of == of && place.writable));
                    target.clone()?.name
                }
            };
            pattern = &pattern[start + 1 + name.len()..];
        }
        Some(text + pattern)
    }

    /// An expression that is read, and that any operator or selector can stand beside.
    fn operand(&mut self, of: Type, depth: usize) -> String {
        let text = self.read(of, depth);
        if text.contains([' ', '-']) { format!("({text})") } else { text }
    }
}
