# What a character does. To move the face, only `steps` is needed.

uint8 REACTION=0
uint8 INSIGHT=1  # a hint of the mood, which gives way to any reaction

std_msgs/Header header
string id           # comes back in `playback`; if empty, the receiver fills it in
string stimulus_id  # of the stimulus that it answers
string origin       # the node that made this message

uint8 kind
string name         # its name in the mind map
string cause        # the label of the stimulus
string source       # who caused that
string explanation  # why it was chosen
uint8 hops          # how many characters' reactions in a row it follows; keeps a crowd from echoing

uint64 seed         # makes its motion repeatable; 0 leaves it to the animator
Step[] steps        # shown in turn; empty if the reaction is not facial
