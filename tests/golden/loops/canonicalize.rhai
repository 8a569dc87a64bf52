// Trip counts, conditions and minima that bounds decide; dead, invariant and cast iter_args.
payload.canonicalize();
