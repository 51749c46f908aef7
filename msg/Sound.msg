# The sound of an utterance, for a loudspeaker elsewhere. One with no samples stops those with its id.

std_msgs/Header header  # stamp: when it is to start
string id               # the utterance's
uint32 rate             # samples a second
int16[] samples         # one channel
