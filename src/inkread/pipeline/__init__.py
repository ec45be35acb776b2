"""The steps from a page, a line or a boxed form to its part of a `Document`."""
