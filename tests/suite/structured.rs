//! Tests of structured.
