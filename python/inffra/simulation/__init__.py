"""Scenarios, experiments over them, and their results."""
