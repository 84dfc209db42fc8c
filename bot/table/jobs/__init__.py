"""What happens between requests: posts, alarms and the computers' turns. Start with `jobs.py`."""
