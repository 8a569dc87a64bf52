//! Tests of vectorize.
