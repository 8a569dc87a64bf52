// A maximum, a count, a moving sum and a running subscript. The comparison of an argmax stays.
payload.simplify_recurrences();
payload.canonicalize();
