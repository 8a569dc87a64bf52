//! bufferize
