//! One self-contained HTML page about a script's run. It stays at a few megabytes for any payload.

mod entry;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use html_escape::encode_text as escaped;

use self::entry::Entry;
use super::{Emit, Module, Profile, Script};
use crate::diagnostic::{Error, Source};
use crate::script::Step;

/// The bytes of all steps' diffs and loop nests. Later steps show only their line and time.
const DIFF_BYTES: usize = 1 << 20;
const MOST_STEPS: usize = 3000;
/// The bytes of each listing at the end.
const LISTING_BYTES: usize = 400 << 10;
const LINE_BYTES: usize = 400;
/// The assembly of more ops than this would take long to make, and only its start would be shown.
const MOST_ASSEMBLED_OPS: usize = 5000;

/// Collects what each verb of a script did; see [`Script::report`].
#[derive(Clone, Default)]
pub struct Report {
    entries: Rc<RefCell<Vec<Entry>>>,
    profile: Option<Profile>,
}

impl Script {
    /// Records each verb's line, time and effect in `report`.
    pub fn report(mut self, report: &Report) -> Self {
        let (entries, bytes) = (report.entries.clone(), Cell::new(0));
        let record = move |step: &Step| {
            let entry = Entry::of(step, bytes.get() < DIFF_BYTES);
            bytes.set(bytes.get() + entry.bytes());
            entries.borrow_mut().push(entry);
            Ok(())
        };
        self.watchers.insert(0, Rc::new(record));
        self
    }
}

impl Report {
    /// Puts a bar chart of `profile` at the top of the page.
    pub fn add_profile(&mut self, profile: Profile) {
        self.profile = Some(profile);
    }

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
        body.extend(self.profile.iter().map(chart));
        let (shown, left_out) = entries.split_at(entries.len().min(MOST_STEPS));
        body +=
            &format!("<h2>Script</h2>\n<table id=\"script\">{}</table>\n", listing(script, shown));
        body += "<h2>Steps</h2>\n";
        body.extend(shown.iter().zip(1..).map(|(entry, number)| entry.html(number)));
        if !left_out.is_empty() {
            body += &format!("<p>{} more steps are left out.</p>\n", left_out.len());
        }
        body.extend(module.map(endings));
        format!(
            include_str!("report.html"),
            title = escaped(&script.name),
            style = include_str!("report.css"),
            body = body
        )
    }
}

impl Profile {
    /// Its bar chart, as a piece of HTML whose style leaves the rest of a page alone.
    pub fn html(&self) -> String {
        let rules = include_str!("report.css").lines().filter(|rule| rule.starts_with("#profile"));
        format!("<style>{}</style>\n{}", rules.collect::<String>(), chart(self))
    }
}

fn chart(profile: &Profile) -> String {
    let (rows, headings) = (profile.table(), Profile::HEADINGS.map(|it| format!("<th>{it}</th>")));
    let largest = rows.iter().map(|row| row.0).fold(f64::MIN_POSITIVE, f64::max);
    let row = |(share, cells): &(f64, [String; 5])| {
        let cells = cells.each_ref().map(|cell| format!("<td>{}</td>", escaped(cell))).concat();
        format!(
            "<tr><td><div style=\"width: {:.1}%\"></div></td>{cells}</tr>\n",
            100.0 * share / largest
        )
    };
    format!(
        "<h2>Profile: {} a call</h2>\n<table id=\"profile\"><tr><th></th>{}</tr>\n{}</table>\n",
        super::spell_seconds(profile.seconds),
        headings.concat(),
        rows.iter().map(row).collect::<String>(),
    )
}

/// The listings of the final module.
fn endings(module: &Module) -> String {
    let is_large = module.ir().descendants(module.ir().root()).nth(MOST_ASSEMBLED_OPS).is_some();
    let ending = |(id, title, what)| {
        let bytes = match what {
            Emit::Asm if is_large => "Left out for its size: `--emit asm` writes it.".into(),
            Emit::Mlir => format!("{module:#}").into(),
            _ => module.emit(what).unwrap_or_else(|error| error.to_string().into()),
        };
        let text = clipped(&String::from_utf8_lossy(&bytes), LISTING_BYTES);
        format!("<h2>{title} at the end</h2>\n<pre id=\"{id}\">{}</pre>\n", escaped(&text))
    };
    [
        ("nest", "Loop nest", Emit::Nest),
        ("ir", "IR", Emit::Mlir),
        ("assembly", "Assembly", Emit::Asm),
    ]
    .map(ending)
    .concat()
}

/// About `bytes` of `text` at most, with long lines, such as those of weights, cut short.
fn clipped(text: &str, bytes: usize) -> String {
    let (mut kept, mut lines) = (String::new(), text.lines());
    while kept.len() < bytes
        && let Some(line) = lines.next()
    {
        kept.extend([
            &line[..line.floor_char_boundary(LINE_BYTES)],
            if line.len() > LINE_BYTES { " ...\n" } else { "\n" },
        ]);
    }
    match lines.count() {
        0 => kept,
        more => format!("{kept}... and {more} more lines\n"),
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
