//! `tune`: searching a script's knobs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use lanecraft::{Error, Knob};
use wildmatch::WildMatch;

use super::options::{CallOptions, ScriptOptions, TargetOptions};
use super::runner::{Runner, duration, require, spell};
use super::{Outcome, io};

/// How long each candidate is timed, and how long the best few are timed again at the end.
const GLANCE: Duration = Duration::from_millis(40);
const SECOND_LOOK: Duration = Duration::from_millis(150);
const FINALISTS: usize = 3;
/// The winner then runs in turns with the defaults, and must be faster by `MARGIN` in all rounds
/// but one. The search's own times cannot show that: the least of many is mostly the luckiest.
const ROUNDS: usize = 7;
const MARGIN: f64 = 1.02;
/// Random draws that find nothing new before the search counts as exhausted.
const DRAWS: usize = 2000;

/// Search a script's knobs for the fastest right schedule, and print its -D flags
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Tune {
    #[command(flatten)]
    call: CallOptions,
    /// The script; a knob set with -D is left out of the search
    #[arg(short, long, value_name = "SCRIPT")]
    script: PathBuf,
    /// Search only the knobs with such names, in which * matches any text
    #[arg(long, value_name = "PATTERN", default_value = "*")]
    only: String,
    /// How long to search
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = duration)]
    budget: Duration,
    /// Give up on a candidate after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    options: ScriptOptions,
    #[command(flatten)]
    target: TargetOptions,
}

/// The knobs that differ from their first choices.
type Candidate = BTreeMap<String, String>;

#[derive(Default)]
struct Search {
    /// The choices of each free knob. Some knobs are read only under certain values of others.
    knobs: BTreeMap<String, Vec<String>>,
    /// Seconds per call; `None` for a candidate that failed.
    tried: BTreeMap<Candidate, Option<f64>>,
}

impl Search {
    fn fastest(&self) -> Vec<(&Candidate, f64)> {
        let timed = self.tried.iter().filter_map(|(candidate, time)| Some((candidate, (*time)?)));
        let mut timed: Vec<_> = timed.collect();
        timed.sort_by(|left, right| left.1.total_cmp(&right.1));
        timed
    }

    fn with(&self, mut candidate: Candidate, name: &str, value: &str) -> Candidate {
        match self.knobs[name][0] == value {
            true => candidate.remove(name),
            false => candidate.insert(name.into(), value.into()),
        };
        candidate
    }

    /// An untried candidate one knob away from the best so far, or else a random one.
    fn next(&self, random: &mut fastrand::Rng) -> Option<Candidate> {
        let best = self.fastest().first().map_or_else(Candidate::new, |best| best.0.clone());
        let mut changes: Vec<(&String, &String)> = (self.knobs.iter())
            .flat_map(|(name, choices)| choices.iter().map(move |value| (name, value)))
            .collect();
        random.shuffle(&mut changes);
        let neighbours =
            changes.into_iter().map(|(name, value)| self.with(best.clone(), name, value));
        let draw = |_| {
            self.knobs.iter().fold(Candidate::new(), |candidate, (name, choices)| {
                self.with(candidate, name, &choices[random.usize(..choices.len())])
            })
        };
        neighbours.chain((0..DRAWS).map(draw)).find(|candidate| !self.tried.contains_key(candidate))
    }
}

/// What alternating runs of the defaults and of a challenger came to.
struct Duel {
    /// The least seconds per call of each.
    least: [f64; 2],
    is_won: bool,
}

/// `time(0)` times the defaults and `time(1)` the challenger. A run that fails takes forever.
fn duel(mut time: impl FnMut(usize) -> Outcome<f64>) -> Outcome<Duel> {
    let (mut least, mut losses) = ([f64::INFINITY; 2], 0);
    let wins = |[defaults, challenger]: [f64; 2]| challenger * MARGIN < defaults;
    for round in 0..ROUNDS {
        let mut times = [0.0; 2];
        for side in [round % 2, 1 - round % 2] {
            times[side] = time(side)?;
            least[side] = least[side].min(times[side]);
        }
        losses += usize::from(!wins(times));
        if losses > 1 {
            break;
        }
    }
    Ok(Duel { least, is_won: losses <= 1 && wins(least) })
}

impl Tune {
    pub fn run(self) -> Outcome {
        let runner = Runner::new(&self.call, &self.options, &self.target)?;
        let unscheduled = require(runner.time(None, &[], GLANCE, self.budget + self.timeout)?.1)?;
        let time = |candidate: &Candidate, budget| {
            let mut definitions = self.options.definitions.clone();
            definitions.extend(candidate.clone());
            runner.time(Some(&self.script), &definitions, budget, budget + self.timeout)
        };
        let (start, bar) = (Instant::now(), progress_bar(self.budget));
        let (mut search, mut random) =
            (Search::default(), fastrand::Rng::with_seed(self.call.seed));
        let (mut next, mut first_failure) = (Some(Candidate::new()), None);
        while let Some(candidate) = next {
            let (knobs, outcome) = time(&candidate, GLANCE)?;
            self.learn(&mut search, knobs);
            if let Err(why) = &outcome {
                let summary = why.lines().next().unwrap_or("").trim_start_matches("error: ");
                bar.suspend(|| {
                    io::note(format!("skipped {}: {summary}", flags(&candidate, "the defaults")))
                });
                first_failure.get_or_insert(why.clone());
            }
            search.tried.insert(candidate, outcome.ok());
            bar.set_position(start.elapsed().as_millis() as u64);
            let best = search.fastest().first().map_or("none".into(), |best| spell(best.1));
            bar.set_message(format!("{} tried, best {best}", search.tried.len()));
            next = search.next(&mut random).filter(|_| start.elapsed() < self.budget);
        }
        let finalists =
            search.fastest().into_iter().take(FINALISTS).map(|(candidate, _)| candidate.clone());
        for candidate in finalists.collect::<Vec<_>>() {
            let (_, again) = time(&candidate, SECOND_LOOK)?;
            let least =
                again.ok().zip(search.tried[&candidate]).map(|(now, before)| now.min(before));
            search.tried.insert(candidate, least);
        }
        bar.finish_and_clear();
        let Some(&(winner, seconds)) = search.fastest().first() else {
            first_failure.into_iter().for_each(io::note);
            return Err(Error::new("no candidate worked").into());
        };
        let failed = search.tried.values().filter(|time| time.is_none()).count();
        io::note(format!("candidates: {} tried, {failed} failed", search.tried.len()));
        io::note(format!("no schedule: {}", spell(unscheduled)));
        let defaults = Candidate::new();
        let (winner, verdict) = match search.tried[&defaults] {
            None => (winner, format!("defaults: failed\nbest: {}", spell(seconds))),
            Some(_) if winner.is_empty() => {
                (winner, format!("defaults: {}\nno gain: the defaults are best", spell(seconds)))
            }
            Some(first) => {
                let Duel { least: [old, new], is_won } = duel(|side| {
                    Ok(time([&defaults, winner][side], GLANCE)?.1.unwrap_or(f64::INFINITY))
                })?;
                let old = if old.is_finite() { old } else { first };
                let (winner, verdict) = match is_won {
                    true => (winner, format!("best: {}, {:.2}x as fast", spell(new), old / new)),
                    false => (&defaults, format!("no real gain from {}", flags(winner, ""))),
                };
                (winner, format!("defaults: {}\n{verdict} in alternating runs", spell(old)))
            }
        };
        io::note(verdict);
        // The defaults of a plan's knobs follow from each other, and a model has hundreds.
        let plain = search.knobs.iter().filter(|(name, _)| !name.contains('.'));
        let mut all: Candidate =
            plain.map(|(name, choices)| (name.clone(), choices[0].clone())).collect();
        all.extend(self.options.definitions.iter().cloned().chain(winner.clone()));
        io::say(flags(&all, ""))
    }

    fn learn(&self, search: &mut Search, knobs: Vec<Knob>) {
        for Knob { name, choices, .. } in knobs {
            let is_free = self.options.definitions.iter().all(|(fixed, _)| *fixed != name);
            if is_free && WildMatch::new(&self.only).matches(&name) {
                search.knobs.entry(name).or_insert(choices);
            }
        }
    }
}

/// As a shell takes them.
fn flags(candidate: &Candidate, if_none: &str) -> String {
    let flag = |(name, value)| match format!("{name}={value}") {
        plain if plain.chars().all(|c| c.is_alphanumeric() || "=_.,-%".contains(c)) => {
            format!("-D {plain}")
        }
        other => format!("-D '{}'", other.replace('\'', r"'\''")),
    };
    if candidate.is_empty() {
        if_none.into()
    } else {
        candidate.iter().map(flag).collect::<Vec<_>>().join(" ")
    }
}

fn progress_bar(budget: Duration) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:30} {elapsed} {msg}").expect("the template is valid");
    ProgressBar::new(budget.as_millis() as u64).with_style(style)
}

#[cfg(test)]
mod tests {
    use super::duel;

    /// Whether the challenger wins where each side takes these times, again and again.
    fn is_won(times: [&[f64]; 2]) -> bool {
        let mut times = times.map(|side| side.iter().cycle());
        duel(|side| Ok(*times[side].next().unwrap())).is_ok_and(|duel| duel.is_won)
    }

    #[test]
    fn only_a_gain_that_repeats_is_real() {
        assert!(is_won([&[1.0], &[0.9]]));
        assert!(is_won([&[1.0], &[0.9, 0.9, 2.0, 0.9, 0.9, 0.9, 0.9]]), "one disturbed run");
        assert!(!is_won([&[1.0], &[0.99]]), "within the margin");
        assert!(!is_won([&[1.7, 1.0, 1.0], &[1.0]]), "noise in the defaults");
        assert!(!is_won([&[1.0], &[0.6, 1.0, 1.0]]), "a lucky run");
        assert!(!is_won([&[1.0], &[f64::INFINITY]]), "a failure");
    }
}
