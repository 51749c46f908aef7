"""What a face is: landmarks, regions, blendshapes, action units and the rig between them."""
