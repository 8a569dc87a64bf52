//! The remarks of a script's run and of lowering, by the payload's ops.

use std::collections::BTreeMap;
use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Module;
use crate::diagnostic::Origin;
use crate::dialects::linalg::Structured;
use crate::ir::{self, Remark};

impl Module {
    /// Keeps the remarks of verbs and scripts from now on, for [`explanation`](Self::explanation).
    pub fn explained(self) -> Self {
        self.root().payload.borrow_mut().module.listen();
        self
    }

    /// For each op or loop nest of the payload: its name and line, what the scripts so far and
    /// lowering decide for it, and where it stays slow, why. This is what `--explain` prints.
    pub fn explanation(&self) -> String {
        let mut lowered = self.ir().clone();
        lowered.listen();
        let outcome = self.lower(&mut lowered);
        let mut text = by_origin(&lowered, &owners(&self.as_written()));
        if let Err(error) = outcome {
            _ = writeln!(text, "there is no native code to explain: {}", error.message());
        }
        text
    }
}

/// For the location of each op in the body of a structured op, that of the structured op.
fn owners(module: &ir::Module) -> FxHashMap<u32, u32> {
    let mut owners = FxHashMap::default();
    for ir in module.functions().into_iter().map(|unit| module.unit(unit)) {
        for op in ir.find::<Structured>(ir.root()) {
            owners.extend(ir.descendants(op).map(|inner| (ir.location(inner), ir.location(op))));
        }
    }
    owners
}

fn by_origin(module: &ir::Module, owners: &FxHashMap<u32, u32>) -> String {
    let mut groups: BTreeMap<u32, IndexSet<Remark>> = BTreeMap::new();
    for remark in module.remarks() {
        let location = owners.get(&remark.location).copied().unwrap_or(remark.location);
        groups.entry(location).or_default().insert(Remark { location, ..remark.clone() });
    }
    let mut text = String::new();
    for (location, remarks) in groups {
        _ = writeln!(text, "{}", Origin(module.outer().source().word_at(location as usize)));
        for remark in remarks {
            _ = writeln!(
                text,
                "  {}{}",
                if remark.is_missed { "missed: " } else { "" },
                remark.text
            );
            remark.advice.iter().for_each(|advice| _ = writeln!(text, "    help: {advice}"));
        }
    }
    text
}
