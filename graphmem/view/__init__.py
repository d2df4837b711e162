"""One self-contained page that shows a neighbourhood along both time axes."""
