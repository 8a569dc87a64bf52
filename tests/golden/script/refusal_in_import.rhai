import "_library" as library;
library::by_rows(-4);
