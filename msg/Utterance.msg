# Timed speech, for the mouth. It takes the place of whatever was to be said from its start on.
# One with no symbols and no cues cancels those with its id, or all of them if that is empty.

std_msgs/Header header  # stamp: the start, best 0.2 s ahead so that the lips are ready; zero means on arrival
string id               # the sentences of one text share it
string origin           # the node that made this message
string text

# arpabet, ipa, oculus or rhubarb; or level, where each symbol is a loudness from 0 to 1, as text.
# Or pose, where each is the mouth's jaw, seal, round, flare, tuck, tongue and hold, as "0.3 0 -0.5 0.2 0 0 1".
# Empty is arpabet.
string alphabet
string[] symbols
float64[] starts  # seconds from the stamp, one for each symbol, in order
float64[] ends
Cue[] cues
