"""Look the installation over, and say how to put each problem right."""
