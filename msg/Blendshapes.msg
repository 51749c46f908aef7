# ARKit blendshape weights. Match them by name, never by position.

std_msgs/Header header
string[] names
float32[] weights  # 0 to 1, one for each name
