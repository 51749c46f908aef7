"""The layers that are added to the expression: idle motion, speech, gestures, gaze and blinks."""
