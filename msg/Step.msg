# One expression of a reaction.

float64 DRAWN=-1.0

string expression      # a label of the graph, or a name that the character defines
float64 intensity 1.0  # 0 to 1
float64 hold -1.0      # seconds at the apex; DRAWN, or any negative value, leaves it to the animator
float64 share 1.0      # 0 to 1: how much of the path to the peak is travelled
