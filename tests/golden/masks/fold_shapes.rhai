// Chains of ops that only move lanes collapse.
payload.canonicalize();
