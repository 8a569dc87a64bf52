import "_library" as library;
library::each(payload.functions, |function| function.match_op("scf.for"));
