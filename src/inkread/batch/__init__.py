"""Many files at once: on all cores or on a cluster, and resumable."""
