"""What only a build does with an exam: reading its images by OCR, and speaking it."""
