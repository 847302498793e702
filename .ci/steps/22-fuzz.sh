# A short run of every fuzz target. scripts/fuzz without an argument makes a long one.
scripts/fuzz 4
