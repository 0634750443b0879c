"""Improvement plans, format 1.0: the records, a lenient reader and a strict writer."""
