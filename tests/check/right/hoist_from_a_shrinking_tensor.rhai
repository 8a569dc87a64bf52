payload.hoist();
