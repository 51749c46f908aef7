# The faces of all the members of a crowd at one time. Each array holds one member after another.

std_msgs/Header header
string[] members

string[] names     # of the ARKit blendshapes
float32[] weights  # 0 to 1, one for each member and name

float32[] angles   # five for each member, in radians: head yaw, pitch and roll; gaze yaw and pitch

string layout      # as in Landmarks
float32[] xyz      # three for each member and landmark, in metres
