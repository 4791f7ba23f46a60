"""Takes the hand-tuning out of real C++ projects, and measures how much of it sysm puts back."""
