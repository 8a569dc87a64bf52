payload.vectorize([8]);
