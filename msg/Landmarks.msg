# Points on the face, without the head's motion.

std_msgs/Header header
string layout  # "ibug68", or the name in the graph's region file

# x, y, z of each landmark in turn, in metres from the sellion:
# x out of the face, y to its own left, z up.
float32[] xyz
