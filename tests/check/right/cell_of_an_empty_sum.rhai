// The other store reaches the sum's element only in the trip where the sum has no terms.
payload.match_op("scf.for")[0].split_inner();
payload.match_op("scf.for")[6].unroll_and_jam(2);
