//! Running a function that has become one worker's share, and putting the shares together.

use super::compare::{Behaviour, accepts};
use super::search::Case;
use super::subject::Subject;
use crate::interpreter::{Failure, Observed};
use crate::ir::UnitId;
use crate::runtime::Datum;

/// An argument that says which of `count` workers runs the function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WorkerId {
    pub position: usize,
    pub count: i64,
}

/// What all the workers do between them. Each starts from the input of `case`, as they may run at
/// the same time. With no `ids` there is one.
pub fn run_all(
    subject: &Subject,
    unit: UnitId,
    ids: &[WorkerId],
    (case, expected): (&Case, &Behaviour),
    max_steps: u64,
) -> Result<Behaviour, Failure> {
    let run = |mut worker: i64, max_steps| {
        let mut arguments = std::borrow::Cow::from(&case.arguments);
        for id in ids {
            arguments.to_mut()[id.position] = Datum::index(worker % id.count);
            worker /= id.count;
        }
        subject.run(unit, &arguments, &case.plan.placements, max_steps)
    };
    let mut all = run(0, max_steps)?;
    for worker in 1..ids.iter().fold(1, |all, id| id.count.saturating_mul(all)) {
        let share = run(worker, max_steps.saturating_sub(all.steps))?;
        add_share(&mut all, &share, case, expected);
    }
    Ok(all)
}

/// An element of a result needs one worker that has it right. One of a buffer also needs that no
/// worker writes anything else to it.
fn add_share(all: &mut Behaviour, share: &Behaviour, case: &Case, expected: &Behaviour) {
    all.steps += share.steps;
    let results = all.results.iter_mut().zip(&share.results).zip(&expected.results);
    for ((all, share), expected) in results {
        adopt(all, share, expected, |all, at| !accepts(expected, all, at));
    }
    let buffers = all.buffers.iter_mut().zip(&share.buffers).zip(&expected.buffers);
    for (position, buffers) in buffers.enumerate() {
        let ((Some(all), Some(share)), Some(expected)) = buffers else { continue };
        let is_written = |data: &Observed, at| {
            !data.is_defined(at) || data.datum.get(at) != case.arguments[position].get(at)
        };
        adopt(all, share, expected, |all, at| {
            is_written(share, at) && (!is_written(all, at) || accepts(expected, all, at))
        });
    }
}

fn adopt(
    all: &mut Observed,
    share: &Observed,
    expected: &Observed,
    is_wanted: impl Fn(&Observed, usize) -> bool,
) {
    if expected.datum.ty() != share.datum.ty() {
        *all = share.clone();
    } else if expected.datum.ty() == all.datum.ty() {
        for at in 0..share.datum.scalar_count() {
            if is_wanted(all, at) {
                all.copy_scalar(share, at);
            }
        }
    }
}
