//! Verbs on loops.

use super::verbs;

verbs! {}
