"""What the nodes are made of: the rclpy host, its inbox, timers, diagnostics, tf2 and start-up."""
