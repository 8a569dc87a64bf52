//! Verbs that make functions and change their signatures.

use super::{Arg, samples, verbs};
use crate::diagnostic::{Error, Result};
use crate::ir::{Module, OpRef};
use crate::transforms::functions;

const CALLED: &str = "\
func.func private @scale(%a: f32, %b: f32, %n: i32) -> f32 {
  %by = arith.sitofp %n : i32 to f32
  %r = math.fma %a, %by, %b : f32
  return %r : f32
}
func.func @caller(%x: f32, %n: i32) -> f32 {
  %r = call @scale(%x, %x, %n) : (f32, f32, i32) -> f32
  return %r : f32
}";

verbs! {
    /// Moves each op into a new private function called `name`, with a number added if need be.
    ///
    /// Returns `.function` and `.caller`, the call that stands where the op stood.
    #[verb(whole_module, example(samples::FORALL, r#"payload.match_op("scf.forall").outline("kernel");"#))]
    fn outline(module: &mut Module, ops: &[OpRef], name: &str) -> Result<Arg> {
        let (mut functions, mut calls) = (vec![], vec![]);
        for &at in ops {
            if module.follow(at) != [at] {
                return Err(Error::new("an earlier op of the handle has taken this one with it"));
            }
            let [function, call] = functions::outline(module, at, name)?;
            functions.push(function);
            calls.push(call);
        }
        Ok(Arg::Map([("function".into(), functions.into()), ("caller".into(), calls.into())].into()))
    }

    /// Reorders the arguments and results of a function, and of the calls to it.
    ///
    /// New argument `i` is old argument `arguments[i]`, and so too for `results`.
    #[verb(whole_module, keeps = Nothing, example(CALLED, r#"payload.match_function("scale").reorder_signature([2, 0, 1], [0]);"#))]
    fn reorder_signature(module: &mut Module, ops: &[OpRef], arguments: Vec<usize>, results: Vec<usize>) -> Result<()> {
        ops.iter().try_for_each(|&at| functions::reorder_signature(module, at, &arguments, &results))
    }

    /// Drops each argument of a private function that all calls pass twice.
    #[verb(whole_module, keeps = Nothing, idle = "no two arguments are the same in every call", example(CALLED, r#"payload.match_function("scale").merge_arguments();"#))]
    fn merge_arguments(module: &mut Module, ops: &[OpRef]) -> Result<bool> {
        ops.iter().try_fold(false, |changed, &at| Ok(functions::merge_arguments(module, at)? | changed))
    }
}
