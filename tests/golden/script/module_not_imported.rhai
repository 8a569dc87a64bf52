threads::product(payload);
