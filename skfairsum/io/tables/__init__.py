"""Read and write tables as people really save them, a chunk at a time. Internal."""
