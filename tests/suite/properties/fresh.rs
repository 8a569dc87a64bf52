//! Fresh seeds for a given time or count, in one process for each core. So a seed on which the
//! compiler itself crashes or hangs is reported like any other.

use std::io::Seek;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::PER_PROGRAM;
use super::tally::Tally;
use crate::support::setting;

/// The seeds of one process.
const BATCH: u64 = 25 * PER_PROGRAM;
const PATIENCE: Duration = Duration::from_secs(600);
const IN_BATCH: &str = "LANECRAFT_IN_BATCH";
const STARTING: &str = "starting seed ";

/// Lets the parent of a batch know where it died.
pub fn announce(seed: u64) {
    if std::env::var_os(IN_BATCH).is_some() {
        println!("{STARTING}{seed}");
    }
}

/// All that a batch printed, and whether it passed.
fn run_batch(first: u64, count: u64) -> (String, bool) {
    let mut log = tempfile::tempfile().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let test = match std::env::var_os("LANECRAFT_AUTO") {
        Some(_) => "properties::auto_keeps_the_results",
        None => "properties::random_schedules_keep_the_results",
    };
    command.args([test, "--exact", "--nocapture"]).env(IN_BATCH, "1").env("RAYON_NUM_THREADS", "1");
    command.env("LANECRAFT_SEED", first.to_string()).env("LANECRAFT_CASES", count.to_string());
    let mut child =
        command.stdout(log.try_clone().unwrap()).stderr(log.try_clone().unwrap()).spawn().unwrap();
    let status = child.wait_timeout(PATIENCE).unwrap();
    if status.is_none() {
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    log.rewind().unwrap();
    (std::io::read_to_string(log).unwrap(), status.is_some_and(|status| status.success()))
}

#[test]
#[ignore = "runs for as long as it is asked to; see `./dev fuzz`"]
fn fresh_seeds() {
    let first = setting("LANECRAFT_SEED", fastrand::u64(1..1 << 32) * BATCH);
    let end = first.saturating_add(setting("LANECRAFT_CASES", u64::MAX));
    let seconds = setting("LANECRAFT_SECONDS", if end == u64::MAX { 60 } else { u64::MAX });
    let (start, next, total) =
        (Instant::now(), AtomicU64::new(first), Mutex::new(Tally::default()));
    println!("from seed {first}");
    let work = || {
        while start.elapsed().as_secs() < seconds
            && let batch = next.fetch_add(BATCH, Ordering::Relaxed)
            && batch < end
        {
            let (output, has_passed) = run_batch(batch, BATCH.min(end - batch));
            let mut total = total.lock().unwrap();
            if !total.read(&output) {
                let last = output.lines().rev().find_map(|line| line.split_once(STARTING));
                println!("seed {}: the compiler crashed or hung", last.map_or("?", |it| it.1));
            }
            if !has_passed {
                output
                    .lines()
                    .filter(|it| !it.contains(STARTING) && !it.starts_with("tally:"))
                    .for_each(|it| println!("{it}"));
                total.add("failed_batches", 1);
            }
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
    std::thread::scope(|scope| {
        (0..setting("LANECRAFT_JOBS", cores)).for_each(|_| _ = scope.spawn(work))
    });
    let total = total.into_inner().unwrap();
    println!("{total}\nin {:.0} s", start.elapsed().as_secs_f64());
    assert_eq!(total.get("failed_batches"), 0);
}
