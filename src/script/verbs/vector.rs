//! Verbs that make and reshape vectors and masks.

use super::verbs;

verbs! {}
