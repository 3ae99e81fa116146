"""From stored counts to results, and from results to tables and a page."""
