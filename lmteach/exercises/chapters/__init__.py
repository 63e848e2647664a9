"""The checks of the course: a file for each chapter, a function for each exercise."""
