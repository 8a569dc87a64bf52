//! `attempt` and `try` catch refusals, and nothing else.
//!
//! Rhai's `try` catches nearly every error, a misspelt variable too, and has no hook. So the body
//! of each `try` is wrapped in a node of our own, which sees the error first and makes all but a
//! refusal the end of the run.

use std::rc::Rc;

use rhai::{
    CustomExpr, Dynamic, Engine, EvalAltResult, Expr, FnPtr, NativeCallContext, Stmt, StmtBlock,
};

use super::errors::{Thrown, explain};
use super::{State, calls};
use crate::diagnostic::{Error, Kind};

const GUARD: &str = "lanecraft_try_guard";

/// Whether a verb refused or the script threw.
fn is_refusal(thrown: &EvalAltResult) -> bool {
    let EvalAltResult::ErrorRuntime(value, _) = thrown.unwrap_inner() else { return false };
    value.read_lock::<Error>().is_none_or(|error| error.kind() == Kind::Refusal)
}

pub fn attempt(call: &NativeCallContext, block: &FnPtr) -> Result<bool, Thrown> {
    let state = State::of(call);
    let modules = state.modules.borrow().clone();
    modules.iter().for_each(|module| module.payload.borrow_mut().module.begin());
    let outcome = block.call_within_context::<Dynamic>(call, ());
    for module in &modules {
        calls::at_line(call, module, || module.payload.borrow_mut().close(outcome.is_ok()));
    }
    match outcome {
        Ok(_) => Ok(true),
        Err(thrown) if is_refusal(&thrown) => {
            let refusal = explain(&state, *thrown);
            tracing::info!(why = refusal.message(), "the attempt is undone");
            modules[0].payload.borrow_mut().remark_on_refusal(&refusal);
            state.last_refusal.replace(Some(refusal));
            Ok(false)
        }
        Err(fault) => Err(fault),
    }
}

pub(super) fn register(engine: &mut Engine, state: Rc<State>) {
    let guard = engine.register_custom_syntax([GUARD, "$block$"], false, move |context, body| {
        context.eval_expression_tree(&body[0]).map_err(|thrown| {
            let is_jump = matches!(
                *thrown,
                EvalAltResult::LoopBreak(..) | EvalAltResult::Return(..) | EvalAltResult::Exit(..)
            );
            if is_jump || is_refusal(&thrown) {
                return thrown;
            }
            state.doom(explain(&state, *thrown)).into()
        })
    });
    guard.expect("the syntax is valid");
}

/// Wraps the body of each `try` in `block`.
pub(super) fn guard_all(block: &mut [Stmt]) {
    block.iter_mut().for_each(in_statement);
}

fn guard(body: &mut StmtBlock) {
    let position = body.position();
    let inner = Expr::Stmt(Box::new(std::mem::replace(body, StmtBlock::empty(position))));
    let node = CustomExpr {
        inputs: [inner].into_iter().collect(),
        tokens: [GUARD.into()].into_iter().collect(),
        state: Dynamic::UNIT,
        scope_may_be_changed: false,
        self_terminated: true,
    };
    body.statements_mut().push(Stmt::Expr(Box::new(Expr::Custom(Box::new(node), position))));
}

fn in_statement(statement: &mut Stmt) {
    let in_flow = |flow: &mut rhai::FlowControl| {
        in_expression(&mut flow.expr);
        guard_all(flow.body.statements_mut());
        guard_all(flow.branch.statements_mut());
    };
    match statement {
        Stmt::TryCatch(flow, _) => {
            in_flow(flow);
            guard(&mut flow.body);
        }
        Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => in_flow(flow),
        Stmt::For(parts, _) => in_flow(&mut parts.2),
        Stmt::Switch(parts, _) => {
            let cases =
                parts.1.expressions.iter_mut().flat_map(|case| [&mut case.lhs, &mut case.rhs]);
            cases.chain([&mut parts.0]).for_each(in_expression);
        }
        Stmt::Var(parts, ..) => in_expression(&mut parts.1),
        Stmt::Assignment(parts) => {
            [&mut parts.1.lhs, &mut parts.1.rhs].into_iter().for_each(in_expression)
        }
        Stmt::FnCall(call, _) => call.args.iter_mut().for_each(in_expression),
        Stmt::Block(block) => guard_all(block.statements_mut()),
        Stmt::Import(parts, _) => in_expression(&mut parts.0),
        Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => {
            in_expression(value);
        }
        _ => {}
    }
}

fn in_expression(expression: &mut Expr) {
    let parts: &mut [Expr] = match expression {
        Expr::Stmt(block) => return guard_all(block.statements_mut()),
        Expr::Map(map, _) => return map.0.iter_mut().for_each(|(_, value)| in_expression(value)),
        Expr::Dot(pair, ..) | Expr::Index(pair, ..) => {
            return [&mut pair.lhs, &mut pair.rhs].into_iter().for_each(in_expression);
        }
        Expr::InterpolatedString(parts, _) | Expr::Array(parts, _) => parts,
        Expr::MethodCall(call, _) | Expr::FnCall(call, _) => &mut call.args,
        Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => parts,
        _ => return,
    };
    parts.iter_mut().for_each(in_expression);
}
