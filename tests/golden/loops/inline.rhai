// The callee's symbol becomes a dim of the caller's loop.
payload.match_function("stairs").inline();
