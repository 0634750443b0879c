"""The report page. `survey` gathers what it shows, and `page` writes it."""
