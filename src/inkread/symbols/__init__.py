"""Gestures and symbols, learned from one sample up."""
