"""What is likely to be written: n-gram models, and the hints that narrow it down."""
