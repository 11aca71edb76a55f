"""What every stage stands on: ragged arrays, targets, validation, runtime, cache, files."""
