# Something that happens to some members of a crowd.

string[] members  # empty: all of them
Stimulus stimulus
