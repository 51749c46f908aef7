"""A character's wiring, without ROS: its topics, its parts, and the host that runs them."""
