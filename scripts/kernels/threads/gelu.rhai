// One stretch of the elements for each core.
import "threads" as threads;

threads::stream(payload.match_op("linalg.generic"));
