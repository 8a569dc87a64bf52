//! Verbs on buffers.

use super::{samples, verbs};
use crate::diagnostic::Result;
use crate::ir::{Module, OpRef};
use crate::transforms::bufferize;

verbs! {
    /// Turns tensors into memrefs, updating them in place wherever the old value is no longer needed.
    ///
    /// Native code does this by itself; call it to see the buffers, or to go on with verbs that
    /// work on memrefs. Signatures change, so it always applies to the whole module. Temporaries
    /// are hoisted out of loops and freed, and small ones go on the stack. An argument's buffer is
    /// written only where the program names it as a destination, and is then marked
    /// `llvm.noalias`. A result is an argument's buffer, or a new one that the caller frees.
    ///
    /// It refuses a tensor on an op that has no form on buffers, such as one of another dialect.
    #[verb(whole_module, example(samples::MATMUL, "payload.bufferize();"))]
    fn bufferize(module: &mut Module, _ops: &[OpRef]) -> Result<()> {
        bufferize::bufferize(module)
    }
}
