//! Pushing and popping frames.

use super::{Caller, Machine};
use crate::code::{Address, Op, Place, Register, Window};
use crate::store::{Ledger, Seen, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    #[inline(always)]
    pub(super) fn call_place(&mut self, to: Register, callee: Place, arguments: Window) -> Attempt<usize> {
        let closure = self.read(callee)?;
        match self.store.seen(closure) {
            // The closure stays where it is: the new frame changes its captures through a view.
            Seen::Scalar(Word::Function(routine)) => self.call(to, routine, closure.view(), arguments),
            _ => self.wrong_kind("a call needs a function", closure),
        }
    }

    /// Pushes a frame, and gives the address to go on from.
    #[inline(always)]
    pub(super) fn call(&mut self, to: Register, callee: usize, closure: Word, arguments: Window) -> Attempt<usize> {
        let routine = &self.code.routines[callee];
        if routine.parameters.len() != arguments.count as usize {
            return wrong_arity(routine.parameters.len(), arguments.count);
        }
        if self.callers.len() as u64 >= self.options.limits.depth {
            return Trap::Depth.raise();
        }
        let base = self.base + arguments.first as usize;
        let end = base + routine.registers as usize;
        if end > self.registers.len() || self.callers.len() == self.callers.capacity() {
            self.grow_stack(end)?;
        }
        let (call, callee) = (self.address as Address, callee as u32);
        self.callers.push(Caller { base: self.base, variables: self.variables, call, result: to, callee });
        (self.base, self.variables) = (base, routine.variables);
        let frame = &mut self.registers[base..=base + routine.variables as usize];
        let (given, rest) = frame.split_at_mut(arguments.count as usize);
        if let Some((closure_register, locals)) = rest.split_last_mut() {
            locals.fill(Word::UNASSIGNED);
            *closure_register = closure;
        }
        self.store.gain(given.iter().filter(|word| word.is_scalar()).count() as u64);
        Ok(routine.entry as usize)
    }

    /// The stack never shrinks, so what it is charged is never given back.
    #[cold]
    fn grow_stack(&mut self, end: usize) -> Attempt {
        let more_registers = end.saturating_sub(self.registers.len());
        let is_full = self.callers.len() == self.callers.capacity();
        let more_callers = if is_full { self.callers.len() / 4 + 4 } else { 0 };
        self.store.charge((more_registers * size_of::<Word>() + more_callers * size_of::<Caller>()) as u64)?;
        self.registers.resize(self.registers.len() + more_registers, Word::UNASSIGNED);
        self.callers.reserve_exact(more_callers);
        Ok(())
    }

    /// Pops a frame, and gives the address to go on from.
    #[inline(always)]
    pub(super) fn finish_call(&mut self, from: Register) -> Attempt<usize> {
        let holes_left = self.store.holes(self.get(self.variables));
        let (variables, temporaries) =
            self.registers[self.base..][..from as usize].split_at_mut(self.variables as usize);
        let mut scalars = 0;
        for word in variables {
            match word {
                Word::Cell(_) => self.store.release(std::mem::replace(word, Word::UNASSIGNED)),
                _ => scalars += u64::from(word.is_scalar()),
            }
        }
        // Past the closure's register lie the lists of any loops that the return leaves.
        for word in &mut temporaries[1..] {
            self.store.release(std::mem::replace(word, Word::UNASSIGNED));
        }
        let result = self.base + from as usize;
        self.store.lose(scalars);
        let caller = self.callers.pop().expect("`return` outside a function is a static error");
        (self.base, self.variables) = (caller.base, caller.variables);
        // The closure was intact when it was called, so the cells above it have counted none of its holes yet.
        if holes_left != 0
            && let Op::Call { callee, .. } = self.code.ops[caller.call as usize]
        {
            self.store.count_holes_above(self.get(callee.root), self.code.symbols_of(callee.path), holes_left)?;
        }
        // Integers go separately: loading a just-stored word in one piece stalls the processor.
        match &mut self.registers[result] {
            &mut Word::Integer(integer) => self.set(caller.result, Word::Integer(integer)),
            other => {
                let word = std::mem::replace(other, Word::UNASSIGNED);
                self.set(caller.result, word);
            }
        }
        Ok(caller.call as usize + 1)
    }
}

#[cold]
fn wrong_arity(wanted: usize, given: u32) -> Attempt<usize> {
    Trap::Error(format!("this function takes {}, not {given}", sysm_base::counted(wanted, "argument"))).raise()
}
