# How a goal's expression is getting on. The animator repeats it twice a second until it is over.

std_msgs/Header header
string id  # of the ExpressGoal

# As in action/Express.action.
string phase    # empty until it shows
string outcome  # empty until it is over
string message
