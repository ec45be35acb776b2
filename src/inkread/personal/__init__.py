"""One user's hand and words: stored in a profile, and used to bend the readers' scores."""
