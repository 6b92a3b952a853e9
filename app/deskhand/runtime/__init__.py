"""Running a skill: its process, the host's services and workflows."""
