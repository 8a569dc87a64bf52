//! Spelling in Rhai the steps that ask about values and structured ops. `scripts/mlir.rhai` has the
//! functions; a matcher that fails throws.

use super::rhai::{quoted, unconvertible};
use super::step::Step;
use crate::diagnostic::Result;
use crate::dialects::transform::Comparison;
use crate::ir::Attr;

/// The arguments that say which positions `step` picks.
fn positions(step: Step) -> String {
    let listed = step.integers(step.ir.def(step.op).attributes[0].name);
    format!("{listed:?}, {}", step.flag("is_all") || step.flag("is_inverted"))
}

/// The first of `flags` that `step` has, or else `""`.
fn flag_among(step: Step, flags: &[&str]) -> String {
    quoted(flags.iter().find(|flag| step.flag(flag)).unwrap_or(&""))
}

fn names(attrs: &[Attr]) -> String {
    format!(
        "[{}]",
        attrs.iter().filter_map(Attr::as_str).map(quoted).collect::<Vec<_>>().join(", ")
    )
}

/// The expression for `step`, whose operands are spelt `operands`.
pub fn spell(step: Step, operands: &[String]) -> Result<String> {
    let from = operands.first().map_or("payload", String::as_str);
    let call = |name: &str, more: &str| {
        format!("mlir::{name}({from}{}{more})", if more.is_empty() { "" } else { ", " })
    };
    Ok(match step.name().strip_prefix("match.structured.").unwrap_or(step.name()) {
        "get_operand" => call("values", &format!("{}, |op| op.operands", positions(step))),
        "get_result" => call("values", &format!("{}, |op| op.results", positions(step))),
        "get_defining_op" => call("definitions", ""),
        "get_type" => call("types", &step.flag("elemental").to_string()),
        "match.operation_name" => {
            format!("mlir::require({from}.name in {})", names(step.items("op_names")))
        }
        "match.operation_empty" => format!("mlir::require({from}.is_empty)"),
        "match.param.cmpi" => {
            let operator = match step.read::<Comparison>("predicate") {
                Some(Comparison::Eq) | None => "==",
                Some(Comparison::Ne) => "!=",
                Some(Comparison::Lt) => "<",
                Some(Comparison::Le) => "<=",
                Some(Comparison::Gt) => ">",
                Some(Comparison::Ge) => ">=",
            };
            call("compare", &format!("{}, |a, b| a {operator} b", operands[1]))
        }
        "rank" => format!("{from}.iterators.len()"),
        "num_inputs" => format!("{from}.inputs.len()"),
        "num_inits" => format!("{from}.inits.len()"),
        "elemental_bitwidth" => format!("{from}.type.bits"),
        "dim" => call(
            "dims",
            &format!("{}, {}", positions(step), flag_among(step, &["parallel", "reduction"])),
        ),
        side @ ("input" | "init") => {
            let wanted = match step.result_kind() {
                "transform.affine_map" => "map",
                "transform.any_value" | "" => "value",
                _ => "op",
            };
            let test = flag_among(step, &["permutation", "projected_permutation"]);
            call(&format!("{side}s"), &format!("{}, {test}, {}", positions(step), quoted(wanted)))
        }
        "result" => {
            let value = format!("{from}.results[{}]", step.needed_integer("position")?);
            match step.result_kind() {
                "transform.any_value" => value,
                _ => format!("mlir::user({value}, {})", step.flag("single")),
            }
        }
        "body" => {
            let test = match step.integer("reduction_position") {
                Some(init) => call("reduces", &init.to_string()),
                None if step.flag("passthrough") => call("passes_through", ""),
                None if step.flag("contraction") => {
                    call("contracts", &names(step.items("contraction")))
                }
                None => call("is_pointwise", ""),
            };
            format!("mlir::require({test})")
        }
        "classify_contraction_dims" => call("contraction_dims", ""),
        "classify_convolution_dims" => call("convolution_dims", ""),
        _ => return Err(unconvertible(step, "")),
    })
}
