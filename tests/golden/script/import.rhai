import "_library" as library;
print(library::by_rows(4).loops[0].loop_nest());
