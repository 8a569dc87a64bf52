// The size is absurd where the branch is not taken.
