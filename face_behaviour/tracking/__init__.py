"""From images to landmarks."""
