"""Writing, checking, installing and watching over skills, for both front ends."""
