//! `machine.lap`.

use super::{Emitter, handlers};
use crate::diagnostic::Result;
use crate::dialects::machine::Lap;
use crate::profile::stopwatch;

handlers! {
    Lap => lap,
}

/// The stopwatch is in this process, so a library has nothing to call.
fn lap(e: &mut Emitter, op: Lap) -> Result<()> {
    if e.part.mode.is_jit() {
        let address = e.ll.index((stopwatch::lap as *const ()).addr() as i64).to_pointer();
        e.ll.call(address, &[e.ll.index(op.section(e.ir))], &[]);
    }
    Ok(())
}
