//! Where the time of a call goes, by the ops of the payload.
//!
//! `timers` puts a `machine.lap` before each loop nest of the lowered code, and `stopwatch` bills the
//! time until the next lap to that nest. Each op in a nest still has the location of the payload op
//! that it came from. So a nest is named after the op that does the most work in it, and `work`
//! says from the payload's own text how much arithmetic and data those ops stand for.

pub mod stopwatch;
mod timers;
mod work;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

pub use self::timers::{Section, add_timers};
pub use self::work::Work;
use crate::diagnostic::Origin;
use crate::ir::Ir;

/// One payload op or loop nest in a profile, with all that was fused with it.
#[derive(Clone)]
pub struct Row {
    /// The op that does the most arithmetic in it. For the function itself, the cost of a call.
    pub origin: Origin,
    /// The other ops that run in the same loops.
    pub fused: Vec<Origin>,
    /// Its time in one call.
    pub seconds: f64,
    /// The arithmetic that the payload asks for, if its sizes are known.
    pub flops: Option<f64>,
    /// The data that goes in and comes out, each buffer counted once, if its sizes are known.
    pub bytes: Option<f64>,
}

/// A row for each op that names a section, slowest first. `seconds` has each section's time.
pub fn rows(ir: &Ir, sections: &[Section], seconds: &[f64], work: &Work) -> Vec<Row> {
    let mut groups: IndexMap<u32, (f64, IndexSet<u32>)> = IndexMap::new();
    for (section, &seconds) in sections.iter().zip(seconds).filter(|(_, seconds)| **seconds > 0.0) {
        let members: IndexSet<u32> = section.members.iter().map(|&it| work.owner(it)).collect();
        let own = work.owner(section.location);
        let group = groups.entry(work.heaviest(own, &members)).or_default();
        group.0 += seconds;
        group.1.extend(members);
    }
    groups.sort_by(|_, left, _, right| right.0.total_cmp(&left.0));
    let origin = |location: u32| Origin(ir.source().word_at(location as usize));
    // An op that runs in several rows counts in the one that it names, or else in the slowest.
    let mut billed: FxHashSet<u32> = groups.keys().copied().collect();
    let row = |(location, (seconds, members)): (u32, (f64, IndexSet<u32>))| {
        let mut others: Vec<u32> = members.into_iter().filter(|&it| billed.insert(it)).collect();
        others.sort_unstable();
        let all = [&[location], &others[..]].concat();
        others.retain(|&it| work.is_whole_op(it));
        let fused = others.into_iter().map(origin).collect();
        Row {
            origin: origin(location),
            fused,
            seconds,
            flops: work.flops(&all),
            bytes: work.bytes(&all),
        }
    };
    groups.into_iter().map(row).collect()
}
