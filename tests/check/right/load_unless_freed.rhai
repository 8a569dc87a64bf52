payload.to_selects();
