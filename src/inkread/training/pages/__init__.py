"""Training the segmenter: made-up pages, real ones varied, and its networks."""
