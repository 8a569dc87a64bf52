//! One self-contained HTML page about a script's run.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use html_escape::encode_text as escaped;

use super::{Emit, Module, Script, diff};
use crate::diagnostic::{Error, Source};
use crate::ir::{self, OpRef, UnitId};
use crate::script::{Step, loop_nest};
use crate::syntax::{self, Form};

/// Collects what each verb of a script did; see [`Script::report`].
#[derive(Clone, Default)]
pub struct Report {
    entries: Rc<RefCell<Vec<Entry>>>,
}

struct Entry {
    verb: String,
    /// The script's name, and the number and text of the line.
    line: Option<(String, usize, String)>,
    time: Duration,
    diff: String,
    nest: String,
}

impl Script {
    /// Records each verb's line, time and effect in `report`.
    pub fn report(mut self, report: &Report) -> Self {
        let entries = report.entries.clone();
        self.watchers.insert(
            0,
            Rc::new(move |step: &Step| {
                entries.borrow_mut().push(Entry::of(step));
                Ok(())
            }),
        );
        self
    }
}

impl Entry {
    fn of(step: &Step) -> Self {
        let is_local = !step.changed.is_empty() && !step.changed.contains(&UnitId::OUTER);
        let roots: Vec<OpRef> = match is_local {
            true => step.changed.iter().map(|&unit| step.after.root_of(unit)).collect(),
            false => vec![step.after.root()],
        };
        let text = |module: &ir::Module| -> String {
            let print = |&root: &OpRef| syntax::print_op(module, root, Form::Custom);
            roots.iter().map(|root| print(root).trim_end().to_owned() + "\n").collect()
        };
        let line = step.line.map(|span| {
            let (number, _) = span.line_column();
            let text = span.source.text.lines().nth(number - 1).unwrap_or("").trim();
            (span.source.name.clone(), number, text.into())
        });
        let (diff, nest) =
            (diff(&text(step.before), &text(step.after)), loop_nest(step.after, &roots));
        Self { verb: step.name.into(), line, time: step.time, diff, nest }
    }

    fn html(&self, number: usize) -> String {
        let (place, code) = match &self.line {
            Some((script, line, text)) => (format!("{script}:{line}"), text.as_str()),
            None => (String::new(), ""),
        };
        let diff_line = |line: &str| {
            let class = match line.as_bytes().first() {
                Some(b'+') => "added",
                Some(b'-') => "removed",
                Some(b'@') => "hunk",
                _ => "kept",
            };
            format!("<span class=\"{class}\">{}\n</span>", escaped(line))
        };
        let count = |sign| self.diff.lines().filter(|line| line.starts_with(sign)).count();
        let (change, diff) = match self.diff.is_empty() {
            true => {
                ("no change".into(), "<span class=\"kept\">The IR did not change.</span>".into())
            }
            false => (
                format!("+{} &minus;{}", count('+'), count('-')),
                self.diff.lines().map(diff_line).collect::<String>(),
            ),
        };
        format!(
            "<details class=\"step\" id=\"step-{number}\" open><summary><b>{number}. {}</b> \
             <code>{}</code> <small>{} &middot; {change} &middot; {}</small></summary>\
             <div class=\"panes\"><pre class=\"diff\">{diff}</pre><pre class=\"nest\">{}</pre></div>\
             </details>\n",
            escaped(&self.verb),
            escaped(code),
            escaped(&place),
            milliseconds(self.time),
            escaped(&self.nest),
        )
    }
}

impl Report {
    /// The page. `module` is the result, unless the payload could not be read, and `failure` is
    /// what ended the run early.
    pub fn html(
        &self,
        script: &Source,
        module: Option<&Module>,
        failure: Option<&Error>,
    ) -> String {
        let entries = self.entries.borrow();
        let total = milliseconds(entries.iter().map(|entry| entry.time).sum());
        let verdict = if failure.is_some() { "failed" } else { "done" };
        let mut body = format!(
            "<h1>{}</h1>\n<p><span class=\"{verdict}\">{verdict}</span> {} steps in {total}</p>\n",
            escaped(&script.name),
            entries.len(),
        );
        if let Some(error) = failure {
            body += &format!("<pre id=\"error\">{}</pre>\n", escaped(&error.to_string()));
        }
        body += &format!(
            "<h2>Script</h2>\n<table id=\"script\">{}</table>\n",
            listing(script, &entries)
        );
        body += "<h2>Steps</h2>\n";
        body.extend(entries.iter().zip(1..).map(|(entry, number)| entry.html(number)));
        let endings = [
            ("nest", "Loop nest", Emit::Nest),
            ("ir", "IR", Emit::Mlir),
            ("assembly", "Assembly", Emit::Asm),
        ];
        for (module, (id, title, what)) in
            module.into_iter().flat_map(|module| endings.map(|end| (module, end)))
        {
            let bytes = module.emit(what).unwrap_or_else(|error| error.to_string().into());
            let text = escaped(&String::from_utf8_lossy(&bytes)).into_owned();
            body += &format!("<h2>{title} at the end</h2>\n<pre id=\"{id}\">{text}</pre>\n");
        }
        format!(
            include_str!("report.html"),
            title = escaped(&script.name),
            style = include_str!("report.css"),
            body = body
        )
    }
}

/// The rows of the script's table: each line, with links to the steps that it took.
fn listing(script: &Source, entries: &[Entry]) -> String {
    let mut links = vec![String::new(); script.text.lines().count()];
    for (entry, step) in entries.iter().zip(1..) {
        let here = entry.line.as_ref().filter(|(name, ..)| *name == script.name);
        if let Some(cell) = here.and_then(|(_, line, _)| links.get_mut(line - 1)) {
            *cell += &format!("<a href=\"#step-{step}\">{step}</a> ");
        }
    }
    let row = |((text, links), number): ((&str, String), usize)| {
        format!(
            "<tr><th>{number}</th><td><code>{}</code></td><td>{links}</td></tr>\n",
            escaped(text)
        )
    };
    script.text.lines().zip(links).zip(1..).map(row).collect()
}

fn milliseconds(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1e3)
}
