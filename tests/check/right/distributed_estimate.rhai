// The grant reaches the original through the place of the op's share.
payload.match_op("math.exp").distribute([2]);
payload.allow(["afn"]);
