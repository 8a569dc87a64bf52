//! Vectorized ops compute what the scalar ones do, and folds keep what vector ops compute.

pub mod random_op;
pub mod random_subscripts;
pub mod random_transfers;

use crate::properties::check_many;

#[test]
fn random_linalg_ops_keep_their_results() {
    check_many(60, random_op::case);
}

#[test]
fn folds_of_transfers_keep_their_results() {
    check_many(50, random_transfers::case);
}

#[test]
fn patterns_of_subscripts_keep_their_results() {
    check_many(40, random_subscripts::case);
}
