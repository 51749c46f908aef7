# A goal of the action Express, or its cancel. The mind publishes each one, so that a bag has it.

std_msgs/Header header
string id    # takes the place of an open goal with the same id
bool cancel  # ends the goal with that id; the other fields are then unused

# As in action/Express.action.
string expression
string state
float64 intensity 1.0
float64 duration
uint8 priority 150
