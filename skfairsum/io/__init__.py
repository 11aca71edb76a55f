"""Read and write tables, documents and model files."""
