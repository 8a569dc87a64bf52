// Views merge and grow static, and a buffer that nothing reads goes.
payload.canonicalize();
