//! Shows that linear constraints have no integer solution, by Fourier-Motzkin elimination.

use crate::ir::{Atom, Linear};

/// Elimination gives up at this many inequalities.
const MOST_ROWS: usize = 400;
/// A constraint with larger numbers is dropped, so that combining two cannot overflow.
const LARGEST_FACTOR: u64 = 1 << 20;
const LARGEST_CONSTANT: u64 = 1 << 41;

#[derive(Clone)]
pub struct System<A> {
    pub zero: Vec<Linear<A>>,
    pub nonnegative: Vec<Linear<A>>,
}

fn gcd(left: i64, right: i64) -> i64 {
    if right == 0 { left.saturating_abs() } else { gcd(right, left.wrapping_rem(right)) }
}

fn is_small<A: Atom>(row: &Linear<A>) -> bool {
    row.constant.unsigned_abs() <= LARGEST_CONSTANT
        && row.terms().iter().all(|term| term.1.unsigned_abs() <= LARGEST_FACTOR)
}

/// `row` divided by the common factor of its terms, rounded down, and whether nothing was lost.
fn tightened<A: Atom>(row: Linear<A>) -> (Linear<A>, bool) {
    let divisor = row.terms().iter().fold(0, |divisor, term| gcd(divisor, term.1));
    if divisor <= 1 {
        return (row, true);
    }
    let constant = Linear::constant(row.constant.div_euclid(divisor));
    let divided = row.terms().iter().fold(constant, |sum, (atom, factor)| {
        sum.plus_multiple(&Linear::atom(atom.clone()), factor / divisor)
    });
    (divided, row.constant % divisor == 0)
}

impl<A: Atom> System<A> {
    /// `false` is certain; `true` may be a solution in fractions, or a system too large to tell.
    pub fn may_hold(mut self) -> bool {
        if !self.substitute_equalities() {
            return false;
        }
        let mut rows = self.nonnegative;
        loop {
            rows = rows.into_iter().filter(is_small).map(|row| tightened(row).0).collect();
            if rows.iter().any(|row| row.as_const().is_some_and(|known| known < 0)) {
                return false;
            }
            // Of rows that differ only in their constant, the tightest sorts first.
            rows.sort_unstable();
            rows.dedup_by(|looser, tighter| looser.terms() == tighter.terms());
            match cheapest_variable(&rows).filter(|_| rows.len() <= MOST_ROWS) {
                Some(variable) => rows = eliminated(rows, &variable),
                None => return true,
            }
        }
    }

    /// Returns `false` on meeting an equality that cannot hold.
    fn substitute_equalities(&mut self) -> bool {
        while let Some(row) = self.zero.pop() {
            if !is_small(&row) {
                continue;
            }
            let (row, is_exact) = tightened(row);
            if !is_exact || row.as_const().is_some_and(|known| known != 0) {
                return false;
            }
            let Some((variable, sign)) = row.terms().iter().find(|term| term.1.abs() == 1) else {
                self.nonnegative.extend([row.clone() * -1, row]);
                continue;
            };
            for rows in [&mut self.zero, &mut self.nonnegative] {
                rows.retain(is_small);
                for other in rows.iter_mut().filter(|other| other.factor(variable) != 0) {
                    *other = other.clone().plus_multiple(&row, -sign * other.factor(variable));
                }
            }
        }
        true
    }
}

/// The variable whose elimination makes the fewest rows. Among equals, one with small factors:
/// eliminating those is exact in integers.
fn cheapest_variable<A: Atom>(rows: &[Linear<A>]) -> Option<A> {
    let mut tallies = std::collections::BTreeMap::<&A, (usize, usize, i64)>::new();
    for (variable, factor) in rows.iter().flat_map(Linear::terms) {
        let (below, above, largest) = tallies.entry(variable).or_default();
        *if *factor > 0 { below } else { above } += 1;
        *largest = factor.abs().max(*largest);
    }
    let cost = |&(below, above, largest): &(usize, usize, i64)| {
        (below * above > 0 && largest > 1, below * above)
    };
    tallies.iter().min_by_key(|(_, tally)| cost(tally)).map(|(&variable, _)| variable.clone())
}

fn eliminated<A: Atom>(rows: Vec<Linear<A>>, variable: &A) -> Vec<Linear<A>> {
    let (mut rest, bounding): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.factor(variable) == 0);
    for lower in bounding.iter().filter(|row| row.factor(variable) > 0) {
        for upper in bounding.iter().filter(|row| row.factor(variable) < 0) {
            let scaled = lower.clone() * -upper.factor(variable);
            rest.push(scaled.plus_multiple(upper, lower.factor(variable)));
        }
    }
    rest
}
