//! Verbs on linalg's structured ops.

use super::verbs;

verbs! {}
