//! Functions and calls.

use std::sync::Arc;

use super::control::Graph;
use crate::dialects::func::{Call, CallIndirect, Constant, Func};
use crate::interpreter::boundary::import;
use crate::interpreter::decode::{Action, Decoder, Table};
use crate::interpreter::failure::{Cause, Run, Stop};
use crate::interpreter::machine::Machine;
use crate::interpreter::value::{Content, Contents, Lane};
use crate::ir::{Op, OpRef, Type};
use crate::runtime::Builtin;

pub static OPS: Table = &[
    (Call::DEF, call),
    (CallIndirect::DEF, call_indirect),
    (Constant::DEF, |d, op| {
        let function = d.symbol(op, &Constant(op).value(d))?;
        d.define(op, move |_| Ok(Content::Function(function)))
    }),
];

pub enum Function {
    Defined { graph: Graph, values: usize },
    Builtin(Builtin, &'static [Type]),
    Missing(Arc<str>),
}

impl Function {
    pub fn decode(d: &Decoder, op: Op) -> Self {
        let function = Func(op);
        if !function.is_declaration(d) {
            return Self::Defined {
                graph: Graph::decode(d, function.body(d)),
                values: d.value_count(),
            };
        }
        let name = function.sym_name(d);
        match Builtin::named(&name).filter(|builtin| builtin.accepts(function.function_type(d))) {
            Some(builtin) => Self::Builtin(builtin, function.inputs(d)),
            None => Self::Missing(name.into()),
        }
    }
}

impl Machine<'_> {
    pub fn call(&mut self, function: OpRef, arguments: Contents) -> Run<Contents> {
        // Enough for the deepest regions that the parser accepts, in a debug build.
        const STACK_NEEDED: usize = 8 << 20;
        if self.depth >= self.program.options.max_depth {
            return Err(Stop::new(Cause::Limit, "nests calls deeper than the interpreter's limit"));
        }
        stacker::maybe_grow(STACK_NEEDED, 8 * STACK_NEEDED, || {
            match &*self.program.function(function) {
                Function::Defined { graph, values } => {
                    self.charge(values / 8)?;
                    let _frame = self.reserve(values * size_of::<Content>())?;
                    let caller = std::mem::replace(&mut self.frame, vec![Content::Empty; *values]);
                    self.depth += 1;
                    let results = self.with_own_stack(|m| graph.run(m, arguments));
                    self.depth -= 1;
                    self.frame = caller;
                    results
                }
                Function::Builtin(builtin, _)
                    if builtin.reads_clock() && self.program.options.stop_clock =>
                {
                    Ok(Contents::from_elem(Lane::new(0).into(), 1))
                }
                Function::Builtin(builtin, types) => {
                    let data =
                        arguments.iter().zip(*types).map(|(content, &ty)| self.export(content, ty));
                    let results =
                        builtin.call(&data.collect::<Run<Vec<_>>>()?, &self.program.options.output);
                    let results = results.map_err(|error| Stop::unsupported(error.message()))?;
                    Ok(results.iter().map(import).collect())
                }
                Function::Missing(name) => Err(Stop::unsupported(format!(
                    "calls @{name}, which has no body and is not built in"
                ))),
            }
        })
    }

    /// Runs `scope`, and then releases what it put on the stack.
    pub fn with_own_stack<T>(&mut self, scope: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let height = self.stack.len();
        let result = scope(self)?;
        self.stack.drain(height..).for_each(|store| store.release(self.site));
        Ok(result)
    }
}

fn call_from_here(m: &mut Machine, function: OpRef, arguments: Contents) -> Run<Contents> {
    // To pass a view is to use it: the call may need a copy.
    if let Some(Content::Broken(stop)) =
        arguments.iter().find(|it| matches!(it, Content::Broken(_)))
    {
        return Err(stop.clone());
    }
    let site = m.site;
    let traced = |stop: Stop| if stop.is_placed() { stop.note(site, "in this call") } else { stop };
    m.call(function, arguments).map_err(traced)
}

fn call(d: &Decoder, op: Op) -> Run<Action> {
    let (function, operands) =
        (d.symbol(op, &Call(op).callee(d))?, d.consume_all(op, d.operands(op)));
    d.define_all(op, move |m| {
        let arguments = m.take_all(&operands);
        call_from_here(m, function, arguments)
    })
}

fn call_indirect(d: &Decoder, op: Op) -> Run<Action> {
    let callee = CallIndirect(op).callee(d);
    let operands = d.consume_all(op, &CallIndirect(op).callee_operands(d));
    d.define_all(op, move |m| {
        let Content::Function(function) = *m.get(callee) else {
            return Err(Stop::undefined("calls an undefined function"));
        };
        let arguments = m.take_all(&operands);
        call_from_here(m, function, arguments)
    })
}
