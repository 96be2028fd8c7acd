"""Turns the benchmark's JSON into the tables and charts of the manual."""
