// MLIR can read these subscripts only if each result has a name of its own.
payload.cse();
