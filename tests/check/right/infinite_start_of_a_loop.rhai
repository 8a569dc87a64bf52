// A start value that meets no term may be infinite.
payload.hoist();
