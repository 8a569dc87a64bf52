// A sum in a branch is still a reduction: the other branch adds the identity.
payload.match_op("linalg.generic").masked_vectorize([8]);
payload.canonicalize();
payload.cse();
