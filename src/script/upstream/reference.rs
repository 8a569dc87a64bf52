//! The page that says what becomes of each set of patterns, and what is not followed.

use super::cleanups::{SETS, Set};
use super::options::{Effect, IGNORED};
use crate::dialects::transform::LEFT_OUT;

fn listed(names: &[&str]) -> String {
    let quoted = |name: &&str| format!("`{name}{}`", if name.ends_with('.') { "*" } else { "" });
    names.iter().map(quoted).collect::<Vec<_>>().join(", ")
}

fn described(set: Set) -> String {
    let rest = |ops: &[&str]| if ops.is_empty() { "" } else { ", in part" };
    match set {
        Set::Canonicalize => "All of `canonicalize`".into(),
        Set::Patterns(own) => format!("`apply_patterns`: `{own}`"),
        Set::Partly(own, ops) => format!("`apply_patterns`: `{own}`{}", rest(ops)),
        Set::Lowering(own, ops) => format!("Lowering: `{own}`{}", rest(ops)),
        Set::Verb(verb) => format!("`{verb}`"),
        Set::ToStack => "`to_stack`, on each allocation that takes it".into(),
        Set::Later(_) => "Left to code generation".into(),
    }
}

pub fn page() -> String {
    let mut page = String::from(
        "# Transform ops: sets, options and gaps\n\n\
         Made from the interpreter's tables. With [Coming from MLIR](from-mlir.md) it covers each transform op and \
         option that MLIR 22 defines, which a test checks. Names leave out `transform.`.\n\n\
         ## Sets of patterns\n\n\
         *Lowering* names a set of the verb `apply_patterns`. It is left to code generation if the schedule also \
         vectorizes or takes loops on to LLVM, unless a step matches an op that only lowering makes, such as `vector.fma`. Of a set that runs \
         *in part*, code generation does the rest.\n\n| Set in `apply_patterns` | What runs |\n| --- | --- |\n",
    );
    for &(name, set) in SETS {
        page += &format!("| `{name}` | {} |\n", described(set));
    }
    page += "\n## Options that are not followed\n\nA step prints a note where the effect could be seen.\n\n\
             | Steps | Options | Note | Why |\n| --- | --- | --- | --- |\n";
    for row in IGNORED {
        let note = if row.effect == Effect::Seen { "yes" } else { "no" };
        page += &format!(
            "| {} | {} | {note} | {} |\n",
            listed(row.steps),
            listed(row.options),
            row.reason
        );
    }
    page += "\n## Ops that are refused\n\n| Ops | Why |\n| --- | --- |\n";
    for (names, reason) in LEFT_OUT {
        page += &format!("| {} | {reason} |\n", listed(names));
    }
    page
}
