//! The options of a schedule that decide how C calls the payload.

use super::plan::{Plan, Term};
use super::step::Step;
use crate::diagnostic::Result;
use crate::dialects::transform::Layouts;
use crate::ir::Attr;

/// The text of the option `name`, which a step spells with `_` and a pass with `-`. A pass takes its
/// options as a dictionary, or as one string of `name=value` words.
pub fn option(step: Step, name: &str) -> Option<String> {
    let text = |value: &Attr| value.as_str().map_or_else(|| value.to_string(), String::from);
    let dashed = name.replace('_', "-");
    let value = step.attr(name).map(text).or_else(|| match step.attr("options")? {
        Attr::Dictionary(options) => options.get(&dashed).map(text),
        words => words.as_str()?.split_whitespace().find_map(|word| {
            let (key, value) = word.split_once('=').unwrap_or((word, "true"));
            (key == dashed).then(|| value.into())
        }),
    });
    value.map(|value| value.split(" :").next().unwrap_or_default().to_lowercase())
}

pub fn is_on(step: Step, name: &str) -> bool {
    option(step, name).is_some_and(|value| value != "false" && value != "0")
}

/// `one_shot_bufferize`, as a step or as a pass. At function boundaries MLIR gives arguments
/// dynamic strides, unless it is asked for the identity layout.
pub fn bufferize(plan: &mut Plan) -> Result<Vec<Term>> {
    let step = plan.step;
    if is_on(step, "test_analysis_only") {
        return Err(step.error("is not supported with `test_analysis_only`"));
    }
    let layout = "function_boundary_type_conversion";
    let is_identity = step.read::<Layouts>(layout) == Some(Layouts::Identity)
        || option(step, layout).is_some_and(|name| name == "identity-layout-map");
    let is_any = is_on(step, "bufferize_function_boundaries") && !is_identity;
    plan.call("bufferize", [Term::named([("any_layout", is_any.then_some(true.into()))])]);
    Ok(vec![plan.target()])
}

/// Refuses a conversion to LLVM, in or at `step`, that asks for another C interface than ours.
pub fn require_usual_interface(step: Step) -> Result<()> {
    for step in step.ir.descendants(step.op).map(|op| Step { op, ..step }) {
        if option(step, "index_bitwidth").is_some_and(|bits| bits != "64" && bits != "0") {
            return Err(step.error("is not supported with another `index_bitwidth` than 64"));
        }
        let bare = ["use_bare_ptr_call_conv", "use_bare_ptr_memref_call_conv", "use_bare_ptr"];
        if let Some(name) = bare.into_iter().find(|name| is_on(step, name)) {
            let error = step.error(format!("is not supported with `{name}`"));
            return Err(error.help("a memref is always passed as a pointer to its descriptor"));
        }
    }
    Ok(())
}
