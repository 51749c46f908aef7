# Something that happens to a character. Only `label` is needed.

std_msgs/Header header  # stamp: when it happened; zero means on arrival
string id               # comes back as a reaction's stimulus_id; if empty, the receiver fills it in
string origin           # the node that made this message

string label            # its name in the character's mind map
string source           # who caused it, if anyone
bool anonymous          # the source is a temporary id, which is not to be remembered
string formerly         # the temporary id that the source had until now, if any
float64 intensity 1.0   # 0 to 1: how far it moves the mood

# For a label that the character does not know: the emotions that it stirs, each from 0 to 1.
string[] emotions
float64[] weights
