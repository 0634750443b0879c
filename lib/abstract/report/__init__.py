"""The report: one HTML page that holds its own data, style and script."""
