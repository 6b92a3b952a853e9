"""Takes the place of a skill whose result a case gives."""
