# A face in an image.

string id  # the same for as long as the face is followed; it does not recognise a person

# x, y, z of each of the 68 iBUG landmarks in turn, in pixels: x right and y down from the image's
# top left corner, z away from the camera. Without depth, z is 0.
float32[] xyz

# Further points, such as the cheeks and the forehead: x, y of each name in turn, in pixels.
string[] extra_names
float32[] extra_xy

bool bridged  # the detector missed it in this image, and optical flow carried it over
