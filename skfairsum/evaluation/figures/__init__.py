"""From what the fresh models did to figures with their intervals."""
