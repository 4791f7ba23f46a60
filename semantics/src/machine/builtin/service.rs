//! What a hosted program asks of the world. All its peers take turns on this one machine.

use std::ops::ControlFlow;
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use sysm_calculus::Service;

use super::super::Machine;
use crate::code::Operand;
use crate::store::{Identity, Ledger, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn service(
        &mut self,
        service: Service,
        operands: [Operand; 3],
        observe: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Attempt<Word> {
        let [a, b, c] = operands.map(|operand| self.peek(operand));
        let mut print = |line: &str| if observe(line).is_break() { Trap::Stopped.raise() } else { Ok(()) };
        match service {
            Service::Print => print(self.as_string(a, "`print` needs a string")?)?,
            Service::Fail => return Trap::Error(self.as_string(a, "`fail` needs a string")?.into()).raise(),
            Service::Clock => return Ok(Word::Integer(UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as i64)),
            Service::Sleep => {
                thread::sleep(Duration::from_micros(self.as_integer(a, "`sleep` needs an integer")?.max(0) as u64));
            }
            Service::CreateTable => self.create_table(a)?,
            Service::WriteRow => self.write_row(a, b, c)?.map_or(Ok(()), |line| print(&line))?,
            Service::Post => {
                let (queue, message) = (self.take_queue()?, self.taken(operands[1]));
                self.queue = Some(queue);
                self.store.append(queue, message)?;
            }
            Service::Receive => return self.take_queue().map(Word::Cell),
            Service::Rank => return Ok(Word::Integer(0)),
            Service::Settings => return self.settings(),
            Service::FirstKey => {
                let first = self.store.first_key(self.as_dict(a, "`first_key` needs a dict")?);
                let Some(key) = first else { return Trap::Error("the dict is empty".into()).raise() };
                return self.counted_copy(key);
            }
            Service::Duplicate => return self.counted_copy(a),
        }
        Ok(Word::Unit)
    }

    fn take_queue(&mut self) -> Attempt<Identity> {
        self.queue.take().map_or_else(|| self.store.empty_list(), Ok)
    }

    fn settings(&mut self) -> Attempt<Word> {
        let mut peers = Vec::new();
        for texts in self.settings {
            let mut words = texts.iter().map(|text| self.store.new_string(text)).collect::<Attempt<Vec<_>>>()?;
            peers.push(self.store.new_list(&mut words)?);
        }
        self.store.new_list(&mut peers)
    }
}
