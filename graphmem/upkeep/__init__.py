"""Looking after a store: verifying, auditing, exporting and copying it."""
