"""What is derived from memory and must never outlive it: summaries, and the grounds of actions."""
