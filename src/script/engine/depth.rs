//! The bound on nested calls.
//!
//! Rhai has its own, but an error from it can be caught once it has passed through a function like
//! `map`. Rhai also doubles its list of namespaces with each closure that is made inside another's
//! call, so that such recursion would run out of memory first. It has no hook for calls, so each
//! function gets a first statement that tests both.

use std::rc::Rc;

use rhai::{
    AST, Engine, Expr, FnCallExpr, FnCallHashes, Module, NativeCallContext, ScriptFuncDef,
    ScriptFuncPayload, Stmt,
};

use super::errors::{Thrown, too_deep};
use super::{State, catching};

const CLOSURE_DEPTH: usize = 16;
const GUARD: &str = "lanecraft_depth_guard";

pub(super) fn register(engine: &mut Engine, limit: usize) {
    // Native calls between two guards count as levels too, and the guard has to fail first.
    engine.set_max_call_levels(limit.saturating_add(16)).register_fn(GUARD, require_shallow);
}

fn require_shallow(call: NativeCallContext) -> Result<(), Thrown> {
    let (state, running) = (State::of(&call), call.global_runtime_state());
    let limit = state.settings.limits.depth;
    // The guard's own call is one level.
    let error = match running.level.saturating_sub(1) {
        level if level > limit => too_deep("calls", limit),
        _ if running.lib.len() >> CLOSURE_DEPTH > 0 => too_deep("closures", CLOSURE_DEPTH),
        _ => return Ok(()),
    };
    let line = state.sources.borrow().span(call.call_position());
    Err(state.doom(line.into_iter().fold(error, |error, line| error.at(line, ""))).into())
}

/// `script`, with the guard at the start of each function and closure, and that of each `try`.
pub(super) fn guarded(engine: &Engine, mut script: AST) -> AST {
    let parsed = engine.compile(format!("{GUARD}();")).expect("a call is valid Rhai");
    let [Stmt::Expr(call)] = parsed.statements() else { unreachable!("it is one expression") };
    let Expr::FnCall(call, _) = &**call else { unreachable!("it is a call") };
    // No function of the script is to stand in for it.
    let hashes = FnCallHashes::from_native_only(call.hashes.native());
    let call = Box::new(FnCallExpr { hashes, ..FnCallExpr::clone(call) });

    let mut functions: Vec<Rc<ScriptFuncDef>> = script.iter_fn_def().cloned().collect();
    // That leaves `functions` as the only owner, so that no body is copied.
    script.clear_functions();
    for function in &mut functions {
        let ScriptFuncPayload::Statements(body) = &mut Rc::make_mut(function).body;
        catching::guard_all(body.statements_mut());
        if let Some(start) = body.statements().first().map(Stmt::position) {
            body.statements_mut().insert(0, Stmt::FnCall(call.clone(), start));
        }
    }
    let mut statements = script.statements().to_vec();
    catching::guard_all(&mut statements);
    AST::new(statements, Module::from(functions))
}
