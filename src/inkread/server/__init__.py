"""The HTTP API, and the writing pad that it serves from `pad/`."""
