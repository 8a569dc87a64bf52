// A position at or past its bound gives all false, whatever the other dims.
payload.canonicalize();
