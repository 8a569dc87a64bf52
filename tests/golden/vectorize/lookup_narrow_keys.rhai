// Keys of 32 bits stay so, whatever the size of the table.
payload.match_op("linalg.generic").masked_vectorize([8]);
