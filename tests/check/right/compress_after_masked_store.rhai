// The two stores have one address and one mask, but write different elements.
