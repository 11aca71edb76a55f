"""From figures to a verdict, its words, the page and the plots."""
