"""Readers turn one line of writing into letter scores, frame by frame."""
