"""From attributions to the sentences that stay. Internal."""
