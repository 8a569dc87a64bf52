//! Tests of bufferize.
