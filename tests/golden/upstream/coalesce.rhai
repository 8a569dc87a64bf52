// Bounds known only at run time, one range that may be empty, and a carried value.
payload.match_op("scf.for")[0].coalesce();
