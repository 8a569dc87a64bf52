//! What a run has covered.

use std::collections::BTreeMap;
use std::fmt;

const MARK: &str = "tally:";

#[derive(Default)]
pub struct Tally {
    counts: BTreeMap<String, u64>,
    /// Some of the scheduled modules, for MLIR to read.
    pub printed: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, name: &str, count: u64) {
        *self.counts.entry(name.into()).or_default() += count;
    }

    pub fn get(&self, name: &str) -> u64 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    /// In a form that [`read`](Self::read) takes.
    pub fn print(&self) {
        let counts = self.counts.iter().map(|(name, count)| format!(" {name}={count}"));
        println!("\n{MARK}{}", counts.collect::<String>());
    }

    /// Adds the counts that another process has printed, and says whether there were any.
    pub fn read(&mut self, output: &str) -> bool {
        let line = output.lines().find_map(|line| line.strip_prefix(MARK));
        for (name, count) in line.unwrap_or("").split(' ').filter_map(|it| it.split_once('=')) {
            self.add(name, count.parse().unwrap());
        }
        line.is_some()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let applied = |verb: &lanecraft::script::verbs::Verb| {
            format!("{} {}", verb.name, self.get(&format!(".{}", verb.name)))
        };
        let verbs: Vec<String> = lanecraft::script::verbs::all().map(applied).collect();
        writeln!(f, "applied: {}", verbs.join(", "))?;
        let totals = self.counts.iter().filter(|(name, _)| !name.starts_with('.'));
        let totals: Vec<String> = totals.map(|(name, count)| format!("{name} {count}")).collect();
        write!(f, "totals: {}", totals.join(", "))
    }
}
