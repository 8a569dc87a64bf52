fn deeper(n) { [n].map(|n| deeper(n + 1)) }
try { deeper(0) } catch { print("swallowed") }
