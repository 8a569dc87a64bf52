// Each `to_buffer` that may be written gives a buffer of its own, so none is merged or moved.
payload.hoist();
