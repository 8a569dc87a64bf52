let g = payload.match_op("linalg.generic");
attempt(|| g[1].slide(g[0]));
