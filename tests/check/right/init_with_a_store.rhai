let g = payload.match_op("linalg.generic");
g[2].slide(g[1]);
