//! Running all ids of a distributed program equals running the original.

pub mod random_program;

use crate::properties::check_many;

#[test]
fn a_forall_over_the_ids_keeps_the_meaning() {
    check_many(60, |rng| random_program::case(rng, false));
}

#[test]
fn the_shares_of_given_ids_add_up_to_the_original() {
    check_many(40, |rng| random_program::case(rng, true));
}
