// The sizes agree only in the branch.
payload.reuse_outputs();
