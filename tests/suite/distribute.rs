//! Tests of distribute.
