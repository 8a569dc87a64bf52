//! Verbs on buffers.

use super::verbs;

verbs! {}
