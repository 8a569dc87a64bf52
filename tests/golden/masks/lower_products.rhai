// A box masks both factors. Any other mask acts on the products.
payload.lower_mask();
