"""The lessons: their list, their steps and their figures."""
