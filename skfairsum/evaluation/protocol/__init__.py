"""What an audit runs: the splits, the versions of the texts, and fresh models on each."""
