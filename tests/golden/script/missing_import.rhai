import "_librar" as library;
