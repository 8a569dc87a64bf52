// Callers copy what a callee writes and they still need. Constants are read-only, and a recursive
// function writes no argument.
payload.bufferize();
