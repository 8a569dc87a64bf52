// Only the last product may be regrouped, so this is no square of a square.
