# The faces in one image. It is sent for every image that is looked at, also one with no face.

std_msgs/Header header  # the image's
uint32 width            # pixels
uint32 height
Face[] faces
