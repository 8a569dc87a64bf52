//! The arguments of a function as its code takes them, ready for any number of calls.

use std::ffi::c_void;

use smallvec::SmallVec;

use super::Function;
use super::marshal::{self, Slot};
use crate::diagnostic::Result;
use crate::runtime::{Datum, Output, Returned};

/// A slot for each argument, and then one for each result.
#[derive(Default)]
pub struct Frame {
    slots: SmallVec<[Slot; 5]>,
    /// The words of the last results, if those were all arguments.
    settled: Option<SmallVec<[u128; 5]>>,
    /// The elements left before each row of an argument whose type leaves that open.
    pub(super) gap: i64,
}

impl Frame {
    /// Points an empty frame at `arguments`, which have been checked against the function's types.
    pub fn fill(&mut self, function: &Function, arguments: &mut [Datum]) -> Result<()> {
        for (position, &words) in function.slot_words.iter().enumerate() {
            self.slots.push(Slot::default());
            let slot = &mut self.slots[position];
            slot.resize(words);
            if let Some(datum) = arguments.get_mut(position) {
                slot.hold(function.inputs[position], datum, self.gap)?;
            }
        }
        Ok(())
    }

    /// Whether the code works on a copy of some argument, made when the frame was filled.
    pub fn has_copies(&self) -> bool {
        self.slots.iter().any(Slot::is_staged)
    }

    /// Calls `function`. If the caller `remembers` the last results and they are the same arguments
    /// again, it gives `None`.
    ///
    /// # Safety
    ///
    /// As for [`Function::run`]. The frame was filled for this function with these arguments, whose
    /// elements have not moved since.
    #[inline]
    pub unsafe fn run(
        &mut self,
        function: &Function,
        arguments: &mut [Datum],
        output: &Output,
        remembers: bool,
    ) -> Result<Option<Vec<Returned>>> {
        let mut pointers = SmallVec::<[*mut c_void; 8]>::new();
        self.slots.iter_mut().for_each(|slot| pointers.push(slot.pointer()));
        // SAFETY: the caller's promise.
        unsafe { function.call_raw(&pointers, output)? };
        let words = self.slots[arguments.len()..].iter().flat_map(Slot::words);
        if remembers && self.settled.as_ref().is_some_and(|settled| words.eq(settled)) {
            return Ok(None);
        }
        // SAFETY: the call has just filled these slots.
        unsafe { self.collect(function, arguments).map(Some) }
    }

    /// # Safety
    /// A call has filled the slots of the results, and nothing has been taken from them.
    unsafe fn collect(
        &mut self,
        function: &Function,
        arguments: &mut [Datum],
    ) -> Result<Vec<Returned>> {
        let (inputs, outputs) = self.slots.split_at(arguments.len());
        let slots = outputs.iter().map(|slot| slot.words().as_ptr().cast_mut().cast());
        // SAFETY: the caller's promise.
        let results = unsafe {
            marshal::take_results(function.results.iter().copied().zip(slots), arguments)
        };
        for ((slot, datum), _) in
            inputs.iter().zip(arguments).zip(&*function.written).filter(|it| *it.1)
        {
            slot.write_back(datum);
        }
        let results = results?;
        // An unranked result comes with a new descriptor each time.
        let is_settled = !self.has_copies()
            && function.results.iter().all(|ty| ty.is_ranked())
            && results.iter().all(|result| matches!(result, Returned::InArgument(_)));
        self.settled = is_settled.then(|| outputs.iter().flat_map(Slot::words).copied().collect());
        Ok(results)
    }
}
