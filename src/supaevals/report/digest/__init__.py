"""What moved, in a few plain sentences: for the terminal, Markdown and the feed."""
