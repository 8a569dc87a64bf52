// A masked load of a temporary is used after the temporary is freed.
payload.match_op("linalg.generic")[1].tile([5], #{fuse: true});
payload.hoist();
import "auto";
