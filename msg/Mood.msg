# A character's mood.

std_msgs/Header header

string[] emotions
float64[] weights  # one for each emotion; they sum to 1
string dominant    # the emotion with the most weight

# The same mood on three axes, each from -1 to 1.
float64 pleasure
float64 arousal
float64 dominance
