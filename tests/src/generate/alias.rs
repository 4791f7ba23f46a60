//! Aliases and asks, wherever they are no static error. Nothing here keeps the owners from changing.

use super::Generator;
use super::body::{Place, Type};

impl Generator {
    /// Draws nothing without the option, so that a seed's other programs don't depend on this file.
    pub(super) fn wants_alias(&mut self) -> bool {
        self.options.aliases && self.random.percent(self.alias_percent)
    }

    pub(super) fn ask(&mut self) -> &'static str {
        if self.options.aliases { self.random.pick(&["", "ref ", "fwd "]) } else { "" }
    }

    pub(super) fn may_be_alias(&self, target: &Place) -> bool {
        !target.name.contains('.') && !self.body.captures.contains(&target.name)
    }

    pub(super) fn take_or_alias(&mut self, of: Type, depth: usize) -> String {
        if self.wants_alias()
            && let Some(name) = self.name_or_not(of, 0)
        {
            return format!("ref {name}");
        }
        self.take(of, depth)
    }

    /// An alias that is used after other statements have run.
    pub(super) fn view(&mut self) -> Option<String> {
        let owner = self.place(|place| place.of != Type::Integer)?;
        self.counters += 1;
        let view = format!("view{}", self.counters);
        self.body.define(Place::read_only(&view, owner.of));
        let between = self.few_statements();
        Some(format!("{view} = ref {}\n{between}{view}?\n", owner.name))
    }

    /// Walks a chain while other statements may use or change its links.
    pub(super) fn cursor(&mut self) -> Option<String> {
        if self.options.straight_line {
            return None;
        }
        self.counters += 1;
        let [chain, cursor] = ["chain", "cursor"].map(|name| format!("{name}{}", self.counters));
        let [first, second] = [(); 2].map(|()| self.take(Type::List, 0));
        let links =
            format!("{{end = false, a = {first}, tail = {{end = false, a = {second}, tail = {{end = true}}}}}}");
        for link in ["a", "tail.a"] {
            self.body.define(Place::variable(&format!("{chain}.{link}"), Type::List));
        }
        let block = self.scoped(&["break"], |this| {
            this.body.define(Place::read_only(&format!("{cursor}.a"), Type::List));
            this.few_statements()
        });
        let walk = format!("while !{cursor}.end {{\n{block}{cursor} = ref {cursor}.tail\n}}");
        Some(format!("{chain} = {links}\n{cursor} = ref {chain}\n{walk}\n"))
    }
}
