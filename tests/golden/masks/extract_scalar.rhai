// A single lane folds if it is known.
payload.canonicalize();
