//! What a report keeps of one step.

use std::time::Duration;

use html_escape::encode_text as escaped;
use indexmap::IndexSet;

use super::{clipped, milliseconds};
use crate::api::diff;
use crate::ir::{self, Edit, Ir, Op, OpRef, UnitId};
use crate::script::{Step, loop_nest};
use crate::syntax;

/// In a function with more ops than this, a step shows only the top-level ops that it changed.
const LARGE_FUNCTION: usize = 500;
const MOST_CHANGED_OPS: usize = 20;
/// The bytes of one step's diff, and of its loop nest.
const STEP_BYTES: usize = 24 << 10;
/// So many steps start unfolded.
const OPEN_STEPS: usize = 30;

pub struct Entry {
    verb: String,
    /// The script's name, and the number and text of the line.
    pub line: Option<(String, usize, String)>,
    pub time: Duration,
    is_idle: bool,
    /// The diff and the loop nest, if there is a change and the page had room for them.
    panes: Option<[String; 2]>,
}

impl Entry {
    pub fn of(step: &Step, has_room: bool) -> Self {
        let line = step.line.map(|span| {
            let (number, _) = span.line_column();
            let text = span.source.text.lines().nth(number - 1).unwrap_or("").trim();
            (span.source.name.clone(), number, text.into())
        });
        let is_idle = step.changed.is_empty() && step.name != Step::UNDO;
        Self {
            is_idle,
            verb: step.name.into(),
            line,
            time: step.time,
            panes: (has_room && !is_idle).then(|| panes(step)).flatten(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.panes.iter().flatten().map(String::len).sum()
    }

    pub fn html(&self, number: usize) -> String {
        let (place, code) = match &self.line {
            Some((script, line, text)) => (format!("{script}:{line}"), text.as_str()),
            None => (String::new(), ""),
        };
        let heading = |change: &str| {
            let (verb, code, place) = (escaped(&self.verb), escaped(code), escaped(&place));
            let time = milliseconds(self.time);
            format!(
                "<b>{number}. {verb}</b> <code>{code}</code> <small>{place} &middot; {change}{time}</small>"
            )
        };
        let Some([diff, nest]) = &self.panes else {
            let heading = heading(if self.is_idle { "no change &middot; " } else { "" });
            return format!("<p class=\"step\" id=\"step-{number}\">{heading}</p>\n");
        };
        let count = |sign| diff.lines().filter(|line| line.starts_with(sign)).count();
        let (change, diff) = match diff.is_empty() {
            true => ("no change".into(), diff_line("The IR did not change.")),
            false => (
                format!("+{} &minus;{}", count('+'), count('-')),
                diff.lines().map(diff_line).collect(),
            ),
        };
        format!(
            "<details class=\"step\" id=\"step-{number}\"{}><summary>{}</summary>\
             <div class=\"panes\"><pre class=\"diff\">{diff}</pre><pre class=\"nest\">{}</pre></div>\
             </details>\n",
            if number <= OPEN_STEPS { " open" } else { "" },
            heading(&format!("{change} &middot; ")),
            escaped(nest),
        )
    }
}

fn diff_line(line: &str) -> String {
    let class = match line.as_bytes().first() {
        Some(b'+') => "added",
        Some(b'-') => "removed",
        Some(b'@') => "hunk",
        _ => "kept",
    };
    format!("<span class=\"{class}\">{}\n</span>", escaped(line))
}

fn panes(step: &Step) -> Option<[String; 2]> {
    let is_large =
        |module: &ir::Module| module.descendants(module.root()).nth(LARGE_FUNCTION).is_some();
    let [before, after] = if is_large(step.before) {
        Some(changed_ops(step)).filter(|_| step.name != Step::UNDO)?
    } else if step.changed.is_empty() || step.changed.contains(&UnitId::OUTER) {
        [vec![step.before.root()], vec![step.after.root()]]
    } else {
        [(); 2].map(|()| step.changed.iter().map(|&unit| step.after.root_of(unit)).collect())
    };
    let text = |module: &ir::Module, ops: &[OpRef]| -> String {
        let print = |&op: &OpRef| clipped(&syntax::print_abridged(module, op), usize::MAX);
        ops.iter().map(print).collect()
    };
    let panes = [
        diff(&text(step.before, &before), &text(step.after, &after)),
        loop_nest(step.after, &after),
    ];
    Some(panes.map(|pane| clipped(&pane, STEP_BYTES)))
}

/// The first few ops directly in a function in which the step has put or erased an op: as they were
/// before it, and as they are after it.
fn changed_ops(step: &Step) -> [Vec<OpRef>; 2] {
    let touched = step.after.touched();
    let edited =
        touched.iter().filter(|(unit, _)| *unit != UnitId::OUTER).flat_map(|&(unit, mark)| {
            step.after.unit(unit).edits_since(mark).iter().filter_map(move |edit| match *edit {
                Edit::Inserted(op) | Edit::Erased(op) | Edit::Attribute(op, _) => {
                    Some(OpRef { unit, op })
                }
                _ => None,
            })
        });
    [step.before, step.after].map(|module| {
        let known = module.functions();
        let top = |at: OpRef| {
            let op = known.contains(&at.unit).then(|| top_level(module.unit(at.unit), at.op))??;
            Some(OpRef { op, ..at })
        };
        let ops: IndexSet<OpRef> = edited.clone().filter_map(top).collect();
        ops.into_iter().take(MOST_CHANGED_OPS).collect()
    })
}

/// The op directly in the function that is or holds `op`, if `op` is in this arena.
fn top_level(ir: &Ir, op: Op) -> Option<Op> {
    (op.index() < ir.op_count() && !ir.is_erased(op)).then_some(())?;
    ir.ancestry(op).find(|&op| ir.parent(op) == Some(ir.root()))
}
