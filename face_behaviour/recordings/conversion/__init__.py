"""From a recording to frames: bridging gaps, and telling head motion from expression."""
