// With no trips the two sizes may differ, so the product stays in the loop.
payload.hoist();
