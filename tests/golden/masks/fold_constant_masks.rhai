// Under an all-false mask nothing is read or written; an all-true mask goes.
payload.canonicalize();
