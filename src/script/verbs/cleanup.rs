//! Verbs that tidy up.

use super::verbs;

verbs! {}
