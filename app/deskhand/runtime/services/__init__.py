"""What the host does for a skill, once it has checked the manifest."""
