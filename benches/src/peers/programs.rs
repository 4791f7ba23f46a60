//! The same work in each language.

/// A text with `NUMBER` in it, repeated with that counting up, after a preamble.
pub struct Functions {
    pub file: &'static str,
    preamble: &'static str,
    each: &'static str,
}

/// How many statements each function has, in every language.
pub const STATEMENTS_PER_FUNCTION: u32 = 13;

pub const SYSTEM_M: Functions = Functions {
    file: "functions.sysm",
    preamble: "",
    each: "fn fNUMBER(a, b, n) {
    c = a
    d = b
    if n > NUMBER {
        d = c
    } else {
        c = append(c, n)
    }
    k = 0
    while k < n {
        e = d
        e = append(e, k)
        d = e
        k = k + 1
    }
    c = d
    return c
}
",
};

pub const CPP: Functions = Functions {
    file: "functions.cpp",
    preamble: "#include <vector>\n",
    each: "std::vector<long> fNUMBER(std::vector<long> a, std::vector<long> b, long n) {
    std::vector<long> c = a;
    std::vector<long> d = b;
    if (n > NUMBER) {
        d = c;
    } else {
        c.push_back(n);
    }
    long k = 0;
    while (k < n) {
        std::vector<long> e = d;
        e.push_back(k);
        d = e;
        k = k + 1;
    }
    c = d;
    return c;
}
",
};

pub const RUST: Functions = Functions {
    file: "functions.rs",
    preamble: "",
    each: "pub fn fNUMBER(a: Vec<i64>, b: Vec<i64>, n: i64) -> Vec<i64> {
    let mut c = a.clone();
    let mut d = b.clone();
    if n > NUMBER {
        d = c.clone();
    } else {
        c.push(n);
    }
    let mut k = 0;
    while k < n {
        let mut e = d.clone();
        e.push(k);
        d = e.clone();
        k = k + 1;
    }
    c = d.clone();
    c
}
",
};

impl Functions {
    pub fn text(&self, count: u32) -> String {
        let functions = (0..count).map(|number| self.each.replace("NUMBER", &number.to_string()));
        self.preamble.to_owned() + &functions.collect::<String>()
    }
}

/// A loop of calls that pass and build records, with its `ROUNDS` still to fill in. Both print the same line.
pub const RUN_SYSTEM_M: &str = "fn step(p, v) {
    return {x = (p.x + v.x) % 1000003, y = (p.y + v.y) % 1000003}
}
fn weight(p) { return p.x + p.y }
fn main() {
    p = {x = 0, y = 1}
    total = 0
    i = 0
    while i < ROUNDS {
        p = step(p, {x = i, y = 3})
        if weight(p) % 2 == 0 { total = total + 1 }
        i = i + 1
    }
    return total
}
total = main()
total?
";

/// Records are dictionaries, which CPython builds faster than objects.
pub const RUN_PYTHON: &str = "def step(p, v):
    return {'x': (p['x'] + v['x']) % 1000003, 'y': (p['y'] + v['y']) % 1000003}
def weight(p):
    return p['x'] + p['y']
def main():
    p = {'x': 0, 'y': 1}
    total = 0
    i = 0
    while i < ROUNDS:
        p = step(p, {'x': i, 'y': 3})
        if weight(p) % 2 == 0:
            total = total + 1
        i = i + 1
    return total
print('total =', main())
";
